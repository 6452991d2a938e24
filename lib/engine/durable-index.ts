import { isDeepStrictEqual } from "node:util";
import type { Executor } from "../execute/jobs.js";
import { LogFolder } from "../formats/pane-log/log-folder.js";
import { Notes } from "../formats/pane-log/notes.js";
import { PaneLog } from "../formats/pane-log/pane-log.js";
import { gridFor } from "../geo/region.js";
import { RejectTally } from "../ingest/rejects.js";
import { messageOf } from "../model/errors.js";
import type { ReadingBatch } from "../model/reading.js";
import type { DurableSettings } from "../settings/engine.js";
import { asGiven, carryOver } from "./carry-over.js";
import { Engine, type EngineParts } from "./engine.js";
import type { EngineState } from "./clock/timekeeper.js";

/** With the write itself, a reading is in its file within a second. */
const FLUSH_INTERVAL = 400;
const TOPIC = "engine";

export interface LogHealth {
  bytes: number;
  /** `disk full`, `disk read-only` or `disk error`, while readings cannot be written. */
  problem?: string;
}

/** An index that outlasts deploys in memory, and restarts in its pane log. It is opened and suspended in turns. */
export class DurableIndex {
  readonly notes = new Notes();
  /** For each stream, the last entry that the engine has been relayed. */
  readonly bookmarks = new Map<string, string>();
  warn: (text: string) => void = () => {};
  private engine?: Engine;
  private folder?: LogFolder;
  private log?: PaneLog;
  private logging = false;
  private restored: Promise<void> = Promise.resolve();
  /** Until the engine has the state from disk, its own must not replace that. */
  private hasState = false;
  private deleted?: Promise<void>;
  private saving?: Promise<void>;
  private timer?: NodeJS.Timeout;

  /** Without a path, nothing is written. `clock` is for tests. */
  constructor(
    private readonly path?: string,
    private readonly clock: Pick<EngineParts, "now" | "uptime"> = {},
  ) {}

  get logHealth(): LogHealth | undefined {
    return this.logging && this.folder ? { bytes: this.folder.bytes, problem: this.folder.problem } : undefined;
  }

  /** The engine for these settings: the one from before, or a new one that is getting its readings. */
  open(settings: DurableSettings, executor?: Executor, paused = false): Engine {
    // A region that cannot be used is refused before anything is given up.
    gridFor(settings);
    const kept = isDeepStrictEqual(settings, this.engine?.settings) ? this.engine : undefined;
    const engine = kept ?? this.replace(settings, executor);
    engine.setPaused(paused);
    kept?.resume(executor);
    this.timer = this.folder && setInterval(() => (this.saving ??= this.save()), FLUSH_INTERVAL).unref();
    return engine;
  }

  /** Stops the threads and timers, and leaves the log complete on disk. */
  async suspend(): Promise<void> {
    clearInterval(this.timer);
    const saved = this.save(true).then(() => this.folder?.finishAll());
    await Promise.all([this.engine?.suspend(), this.deleted, saved]);
  }

  /** Frees the memory, and with `forGood` deletes the files. */
  async close(forGood: boolean): Promise<void> {
    await this.suspend();
    await this.engine?.close();
    await this.restored;
    if (forGood) await (this.folder ?? this.openFolder())?.destroy();
  }

  private replace(settings: DurableSettings, executor?: Executor): Engine {
    const previous = this.engine;
    // The readings of one clock are of no use to the other.
    const source = previous?.settings.clock === settings.clock ? previous : undefined;
    const hadLog = this.logging;
    this.keepOnDisk(settings.persist);
    const log = settings.clock === "live" ? this.log : undefined;
    const engine = new Engine(settings, { ...this.clock, executor, inlet: source?.inlet });
    this.engine = engine;
    this.logging = log !== undefined;
    this.hasState &&= source !== undefined;
    if (source) engine.inherit(source.state());
    if (log) engine.on("stored", (batch) => log.append(batch));
    engine.on("reset", () => void this.log?.clear());

    // The log has the readings as they were given, and also those that the last region left out.
    if (source && !(log && hadLog && log.whole)) {
      // A stream's readings stay out of the log: moved to another plane, they would count beside their originals.
      const unlogged = !hadLog && this.bookmarks.size === 0;
      this.restore(engine, this.fromMemory(engine, source, this.restored, unlogged ? log : undefined));
    } else {
      void previous?.close();
      this.bookmarks.clear();
      if (log) this.restore(engine, this.fromLog(engine, log.read()));
    }
    return engine;
  }

  private keepOnDisk(wanted: boolean): void {
    if (wanted && this.folder) return;
    if (!wanted) this.deleted = (this.folder ?? this.openFolder())?.destroy();
    this.folder = wanted ? this.openFolder() : undefined;
    this.log = this.folder && new PaneLog(this.folder);
    this.notes.keepIn(this.folder);
  }

  private openFolder(): LogFolder | undefined {
    return this.path === undefined ? undefined : new LogFolder(this.path, (text) => this.warn(text));
  }

  private restore(engine: Engine, batches: AsyncGenerator<ReadingBatch>): void {
    const rejects = new RejectTally();
    const restored = engine.restore(batches, (reject) => rejects.add(reject));
    this.restored = restored
      .catch((error) => this.warn(`the readings could not all be restored: ${messageOf(error)}`))
      .then(() => {
        for (const { count, example } of rejects.counts())
          this.warn(`${count} readings were not restored. ${example.reason}`);
      });
  }

  private async *fromLog(engine: Engine, batches: AsyncGenerator<ReadingBatch>): AsyncGenerator<ReadingBatch> {
    await this.notes.loading;
    const notes = this.notes.of(TOPIC);
    if (engine !== this.engine) return;
    if (!this.hasState && notes.has("state")) engine.inherit(notes.get("state") as EngineState);
    this.hasState = true;
    engine.index.lostUpTo = (notes.get("trimmedUpTo") as number | undefined) ?? -Infinity;
    yield* batches;
  }

  private async *fromMemory(
    engine: Engine,
    source: Engine,
    whole: Promise<void>,
    log?: PaneLog,
  ): AsyncGenerator<ReadingBatch> {
    try {
      await whole;
      this.hasState = true;
      engine.index.lostUpTo = source.index.lostUpTo;
      for (const batch of carryOver(source.index, engine.index)) {
        yield batch;
        log?.append(asGiven(batch, engine.index));
      }
    } finally {
      await source.close();
    }
  }

  private async save(last = false): Promise<void> {
    const { engine, log } = this;
    if (engine && log && this.logging) {
      await log.flush(engine.horizon, last);
      if (this.hasState) this.note("state", engine.state());
      if (log.trimmedUpTo > -Infinity) this.note("trimmedUpTo", log.trimmedUpTo);
    }
    await this.notes.flush(last);
    this.saving = undefined;
  }

  private note(key: string, value: unknown): void {
    if (JSON.stringify(this.notes.of(TOPIC).get(key)) !== JSON.stringify(value)) this.notes.set(TOPIC, key, value);
  }
}
