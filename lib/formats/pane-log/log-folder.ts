import { createHash } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, readFile, rm, rmdir, truncate } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../model/errors.js";
import { SECOND } from "../../model/units.js";
import { HEADER, recordsOf, VERSION, versionOf } from "./records.js";

/** Forcing each write out would wear an SD card. A process that is killed loses nothing that it has written. */
const SYNC_INTERVAL = 30 * SECOND;
const RETRY_INTERVAL = 5 * SECOND;
const FILE_NAME = /^(\d{10})-(readings|held|notes)\.log$/;

export type FileKind = "readings" | "held" | "notes";

export interface LogFile {
  kind: FileKind;
  path: string;
  bytes: number;
  /** Only the run that made a file appends to it. */
  handle?: FileHandle;
  synced?: number;
}

/** A name of its own for any id, on any file system. */
export function folderName(id: string): string {
  if (/^[a-z0-9_-]{1,64}$/.test(id)) return `index-${id}`;
  return `index-${id.replace(/\W/g, "_").slice(0, 32)}.${createHash("sha256").update(id).digest("hex").slice(0, 16)}`;
}

/** The numbered files of one index's log. Work on them is done in turn, and a failure is a `problem`, not an error. */
export class LogFolder {
  /** Why the last write failed, until one succeeds. */
  problem?: string;
  /** Those of this version, oldest first. */
  readonly files = new Set<LogFile>();
  private lastNumber = 0;
  private failedAt = -Infinity;
  private turn: Promise<unknown>;

  constructor(
    readonly path: string,
    private readonly warn: (text: string) => void,
  ) {
    this.turn = this.scan().catch((error) => this.fail(error));
  }

  get bytes(): number {
    return [...this.files].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Whether a write failed so lately that another is not worth trying. */
  get resting(): boolean {
    return performance.now() - this.failedAt < RETRY_INTERVAL;
  }

  inTurn<T>(work: () => Promise<T> | T): Promise<T | undefined> {
    const done = this.turn.then(work).catch((error) => void this.fail(error));
    this.turn = done;
    return done;
  }

  /** The sound payloads of a file. Damage is reported, and a torn tail is cut off. */
  async *read(file: LogFile): AsyncGenerator<Buffer> {
    const bytes = await readFile(file.path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") this.warn(`${file.path} cannot be read: ${error.message}`);
      this.files.delete(file);
      return Buffer.alloc(0);
    });
    let damaged = 0;
    for (const record of recordsOf(bytes)) {
      if (Buffer.isBuffer(record)) yield record;
      else if (record.to < bytes.length) damaged += record.to - record.from;
      else {
        this.warn(`${file.path} has a torn tail: its last ${record.to - record.from} bytes are dropped`);
        await truncate(file.path, (file.bytes = record.from)).catch(() => {});
      }
    }
    if (damaged > 0) this.warn(`${file.path} is damaged: ${damaged} bytes are skipped, and the rest is kept`);
  }

  async create(kind: FileKind): Promise<LogFile> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    const path = join(this.path, `${String(++this.lastNumber).padStart(10, "0")}-${kind}.log`);
    const file = { kind, path, bytes: 0, handle: await open(path, "ax", 0o600), synced: performance.now() };
    this.files.add(file);
    return file;
  }

  /** If it fails, the file is left as it was, and finished. */
  async append(file: LogFile, records: Buffer[]): Promise<void> {
    const handle = file.handle as FileHandle;
    const bytes = Buffer.concat(file.bytes === 0 ? [HEADER, ...records] : records);
    try {
      await handle.appendFile(bytes);
    } catch (error) {
      await handle.truncate(file.bytes).catch(() => {});
      await (file.bytes === 0 ? this.remove(file) : this.finish(file)).catch(() => {});
      throw error;
    }
    file.bytes += bytes.length;
    this.problem = undefined;
    if (performance.now() - (file.synced ?? 0) >= SYNC_INTERVAL) await this.sync(file);
  }

  async sync(file: LogFile): Promise<void> {
    file.synced = performance.now();
    await file.handle?.datasync();
  }

  /** Nothing more is appended to it. */
  async finish(file: LogFile): Promise<void> {
    const { handle } = file;
    file.handle = undefined;
    await handle?.datasync().finally(() => handle.close());
  }

  async remove(file: LogFile): Promise<void> {
    const { handle } = file;
    file.handle = undefined;
    await handle?.close();
    await rm(file.path, { force: true });
    this.files.delete(file);
  }

  async finishAll(): Promise<void> {
    await Promise.all([...this.files].map((file) => this.inTurn(() => this.finish(file))));
  }

  /** Deletes the files of this version, and the folder if that leaves it empty. */
  async destroy(): Promise<void> {
    await this.inTurn(async () => {
      for (const file of this.files) await this.remove(file);
      await rmdir(this.path).catch(() => {});
    });
  }

  private async scan(): Promise<void> {
    const names = await readdir(this.path).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? [] : Promise.reject(error),
    );
    for (const name of names.sort()) {
      const [, number, kind] = FILE_NAME.exec(name) ?? [];
      if (!number) continue;
      this.lastNumber = Number(number);
      const path = join(this.path, name);
      await this.adopt(kind as FileKind, path).catch((error) =>
        this.warn(`${path} cannot be read: ${messageOf(error)}`),
      );
    }
  }

  private async adopt(kind: FileKind, path: string): Promise<void> {
    const handle = await open(path);
    try {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEADER.length));
      const version = versionOf(buffer.subarray(0, bytesRead)) ?? VERSION;
      if (version > VERSION)
        this.warn(`${path} is of version ${version}, which is newer than ${VERSION}: it is left as it is`);
      else this.files.add({ kind, path, bytes: (await handle.stat()).size });
    } finally {
      await handle.close();
    }
  }

  private fail(error: unknown): void {
    const { code = "" } = error as NodeJS.ErrnoException;
    const full = ["ENOSPC", "EDQUOT", "EFBIG"].includes(code);
    const problem = full ? "disk full" : ["EROFS", "EACCES", "EPERM"].includes(code) ? "disk read-only" : "disk error";
    if (problem !== this.problem)
      this.warn(`${problem}: the maps go on, but a restart would lose readings (${messageOf(error)})`);
    this.problem = problem;
    this.failedAt = performance.now();
  }
}
