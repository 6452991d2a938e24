import { pacer } from "../pacer.js";
import type { LogFile, LogFolder } from "./log-folder.js";
import { frame } from "./records.js";

const CHANGES_PER_RECORD = 2048;
/** Files are written anew when their changes outnumber twice the notes by this many. */
const SLACK = 10_000;
const MAX_FILES = 8;

/** A null value deletes the note. */
type Change = [topic: string, key: string, value: unknown];

/** What must outlast a deploy or a restart besides readings, such as learned positions: JSON values by topic and key. */
export class Notes {
  /** Set until what is on disk has been read. */
  loading?: Promise<void>;
  private readonly topics = new Map<string, Map<string, unknown>>();
  /** The keys whose values are not on disk. */
  private unsaved = new Map<string, Set<string>>();
  private folder?: LogFolder;
  private tail?: LogFile;
  private changesOnDisk = 0;
  private mustRewrite = false;

  of(topic: string): ReadonlyMap<string, unknown> {
    return this.topics.get(topic) ?? new Map();
  }

  get topicNames(): string[] {
    return [...this.topics.keys()];
  }

  /** The value must not change afterwards. */
  set(topic: string, key: string, value: unknown): void {
    this.apply([topic, key, value]);
    if (this.folder && !this.unsaved.get(topic)?.add(key)) this.unsaved.set(topic, new Set([key]));
  }

  clear(topic: string): void {
    if (this.topics.delete(topic)) this.mustRewrite = true;
    this.unsaved.delete(topic);
  }

  /** Keeps the notes in a folder from now on, or in memory alone. Notes in memory are newer than those on disk. */
  keepIn(folder?: LogFolder): void {
    this.folder = folder;
    this.tail = undefined;
    this.mustRewrite = this.topics.size > 0;
    if (folder && !this.mustRewrite)
      this.loading = folder.inTurn(() => this.load(folder)).then(() => (this.loading = undefined));
  }

  async flush(last = false): Promise<void> {
    const { folder } = this;
    if (!folder || (this.unsaved.size === 0 && !this.mustRewrite)) return;
    await folder.inTurn(() => (folder.resting && !last ? undefined : this.save(folder)));
  }

  private apply([topic, key, value]: Change): void {
    const notes = this.topics.get(topic) ?? new Map<string, unknown>();
    this.topics.set(topic, notes);
    if (value === null) notes.delete(key);
    else notes.set(key, value);
  }

  private async load(folder: LogFolder): Promise<void> {
    const pace = pacer();
    for (const file of filesOf(folder)) {
      for await (const payload of folder.read(file)) {
        const changes = JSON.parse(payload.toString()) as Change[];
        for (const change of changes) if (!this.unsaved.get(change[0])?.has(change[1])) this.apply(change);
        this.changesOnDisk += changes.length;
        await pace();
      }
    }
  }

  private async save(folder: LogFolder): Promise<void> {
    const count = [...this.topics.values()].reduce((sum, { size }) => sum + size, 0);
    const older = filesOf(folder);
    const rewrite = this.mustRewrite || this.changesOnDisk > 2 * count + SLACK || older.length > MAX_FILES;
    const keys = rewrite ? this.topics : this.unsaved;
    this.unsaved = new Map();
    this.mustRewrite = false;
    try {
      if (rewrite) this.changesOnDisk = 0;
      if (rewrite || !this.tail?.handle) this.tail = await folder.create("notes");
      for (const changes of this.changesOf(keys)) {
        await folder.append(this.tail, [frame(Buffer.from(JSON.stringify(changes)))]);
        this.changesOnDisk += changes.length;
      }
      if (!rewrite) return;
      // The old files go only when the new one would survive a power cut.
      await folder.sync(this.tail);
      for (const file of older) await folder.remove(file);
    } catch (error) {
      this.mustRewrite = true;
      if (rewrite && this.tail && !older.includes(this.tail) && !this.tail.handle) await folder.remove(this.tail);
      throw error;
    }
  }

  private *changesOf(keys: Map<string, { keys(): Iterable<string> }>): Generator<Change[]> {
    const changes: Change[] = [];
    for (const [topic, named] of keys) {
      for (const key of named.keys()) {
        if (changes.push([topic, key, this.of(topic).get(key) ?? null]) === CHANGES_PER_RECORD) yield changes.splice(0);
      }
    }
    if (changes.length > 0) yield changes;
  }
}

function filesOf(folder: LogFolder): LogFile[] {
  return [...folder.files].filter(({ kind }) => kind === "notes");
}
