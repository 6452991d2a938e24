import { InputError } from "../../model/errors.js";
import type { ReadingBatch } from "../../model/reading.js";
import { SECOND } from "../../model/units.js";
import { decodeBatch } from "../batch-codec.js";
import type { LogFile, LogFolder } from "./log-folder.js";
import { type PendingRecord, RecordMaker, usefulUntil } from "./record-maker.js";

const MAX_FILE_BYTES = 16 << 20;
const FILES_PER_WINDOW = 8;
const LEAST_FILE_TIME = 10 * SECOND;
/** So much is written without waiting for the next flush. */
const WRITE_BYTES = 2 << 20;
/** What may wait for a disk that is slow or full. Beyond it the oldest is given up. */
const MAX_PENDING_BYTES = 32 << 20;

/** A file that is being appended to. */
interface Tail {
  file: LogFile;
  opened: number;
}

/** The readings of a live index on disk, as they were given. A file is a pane: it is deleted whole, when all of it has expired. */
export class PaneLog {
  /** The time of the newest reading whose file has been deleted. */
  trimmedUpTo = -Infinity;
  private readonly maker = new RecordMaker((record) => this.enqueue(record));
  private pending: PendingRecord[] = [];
  private pendingBytes = 0;
  private writing = false;
  /** Until when some reading that was never written is of use. */
  private missingUntil = -Infinity;
  private horizon = -Infinity;
  /** Held values have files of their own, since they outlast the others. */
  private readonly tails = new Map<PendingRecord["kind"], Tail>();
  /** Until when each file is of use. One that has not been read is not known, and stays. */
  private readonly until = new Map<LogFile, number>();

  constructor(private readonly folder: LogFolder) {}

  /** Whether, after a flush, the files hold every reading that is still of use. */
  get whole(): boolean {
    return this.pending.length === 0 && this.missingUntil <= this.horizon;
  }

  append(batch: ReadingBatch): void {
    this.maker.add(batch);
  }

  /** What was on disk when this was called, the newest file first. */
  read(): AsyncGenerator<ReadingBatch> {
    const listed = this.folder.inTurn(() => [...this.folder.files].filter(({ kind }) => kind !== "notes"));
    return this.batchesOf(listed);
  }

  /** Writes what has come, and deletes what has expired. Unless it is the `last` chance, a failing disk is left in peace. */
  async flush(horizon = this.horizon, last = false): Promise<void> {
    this.horizon = horizon;
    this.maker.finish();
    await this.folder.inTurn(() => this.trim());
    await this.folder.inTurn(() => this.write(last));
  }

  async clear(): Promise<void> {
    this.maker.finish();
    this.pending = [];
    this.pendingBytes = 0;
    this.missingUntil = this.trimmedUpTo = -Infinity;
    await this.folder.inTurn(async () => {
      for (const file of this.folder.files) if (file.kind !== "notes") await this.folder.remove(file);
      this.until.clear();
    });
  }

  private async *batchesOf(listed: Promise<LogFile[] | undefined>): AsyncGenerator<ReadingBatch> {
    for (const file of ((await listed) ?? []).reverse()) {
      let until = -Infinity;
      for await (const payload of this.folder.read(file)) {
        const batch = decodeIfBatch(payload);
        if (!batch) continue;
        until = Math.max(until, usefulUntil(batch));
        yield batch;
      }
      if (!this.until.has(file) && this.folder.files.has(file)) this.until.set(file, until);
    }
  }

  private enqueue(record: PendingRecord): void {
    this.pending.push(record);
    this.pendingBytes += record.bytes.length;
    while (this.pendingBytes > MAX_PENDING_BYTES)
      this.missingUntil = Math.max(this.missingUntil, this.dequeue(1)[0].until);
    if (this.pendingBytes < WRITE_BYTES || this.writing || this.folder.resting) return;
    this.writing = true;
    void this.folder.inTurn(() => this.write(false)).then(() => (this.writing = false));
  }

  private dequeue(count: number): PendingRecord[] {
    const records = this.pending.splice(0, count);
    for (const { bytes } of records) this.pendingBytes -= bytes.length;
    return records;
  }

  private async write(last: boolean): Promise<void> {
    if (this.folder.resting && !last) return;
    for (let left = this.pending.length; left > 0 && this.pending.length > 0;) {
      const queue = this.pending;
      const { kind } = queue[0];
      let [count, size] = [0, 0];
      while (count < left && queue[count]?.kind === kind && size < WRITE_BYTES) size += queue[count++].bytes.length;
      const records = this.dequeue(count);
      left -= count;
      try {
        const file = await this.fileFor(kind);
        this.until.set(
          file,
          records.reduce((latest, { until }) => Math.max(latest, until), this.until.get(file) ?? -Infinity),
        );
        await this.folder.append(
          file,
          records.map(({ bytes }) => bytes),
        );
      } catch (error) {
        // Unless they have been cleared meanwhile, they wait for the disk to get better.
        if (queue === this.pending) {
          this.pending = records.concat(queue);
          this.pendingBytes += size;
        }
        throw error;
      }
    }
  }

  private async fileFor(kind: PendingRecord["kind"]): Promise<LogFile> {
    const tail = this.tails.get(kind);
    if (tail?.file.handle) {
      const life = (this.until.get(tail.file) ?? Infinity) - this.horizon;
      const old = performance.now() - tail.opened > Math.max(LEAST_FILE_TIME, life / FILES_PER_WINDOW);
      if (!old && tail.file.bytes < MAX_FILE_BYTES) return tail.file;
      await this.folder.finish(tail.file);
    }
    const file = await this.folder.create(kind);
    this.tails.set(kind, { file, opened: performance.now() });
    return file;
  }

  private async trim(): Promise<void> {
    while (this.pending[0]?.until <= this.horizon) this.dequeue(1);
    for (const [file, until] of this.until) {
      // A file that is young stays, or tiny windows would make one with every write.
      const young = [...this.tails.values()].some(
        (tail) => tail.file === file && performance.now() - tail.opened < LEAST_FILE_TIME,
      );
      if (!(until <= this.horizon) || young) continue;
      this.until.delete(file);
      await this.folder.remove(file);
      this.trimmedUpTo = Math.max(this.trimmedUpTo, until);
    }
  }
}

/** A record can pass its checksum and yet be no batch, if it is in a file of another kind. */
function decodeIfBatch(payload: Buffer): ReadingBatch | undefined {
  try {
    return decodeBatch(payload);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
