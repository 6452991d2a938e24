import { EventEmitter } from "node:events";
import type { Executor } from "../execute/jobs.js";
import { ThreadPool } from "../execute/thread-pool.js";
import { gridFor } from "../geo/region.js";
import { GridPaneIndex } from "../index/grid-pane-index.js";
import { InputError } from "../model/errors.js";
import type { Raster } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import type { ReadingBatch, Reject } from "../model/reading.js";
import { HOUR, MINUTE, SECOND } from "../model/units.js";
import type { EngineSettings } from "../settings/engine.js";
import type { QuerySettings, WindowSettings } from "../settings/query.js";
import { Cadence, SHORTEST_AUTOMATIC_WINDOW } from "./cadence.js";
import { ContinuousQuery, type WindowTask } from "./continuous-query.js";
import { type Admission, Intake } from "./intake.js";
import { ReplayClock } from "./replay-clock.js";
import { TileMaker } from "./tile-maker.js";
import { type PinnedWindow, pinWindow, type Span } from "./window.js";

const MAX_AHEAD = MINUTE;
const MAX_CADENCES = 1000;

export interface Progress {
  /** Windows that end before this time have closed. */
  time: number;
  /** How many readings the index holds. */
  readings: number;
}

export interface EngineParts {
  /** The engine closes it. */
  executor?: Executor;
  now?: () => number;
}

/** One index with its clock, its continuous queries and the threads that evaluate them. */
export class Engine extends EventEmitter<{ progress: [Progress] }> {
  readonly grid: Grid;
  readonly index: GridPaneIndex;
  readonly executor: Executor;
  /** The wall clock. */
  readonly now: () => number;

  private readonly intake: Intake;
  private readonly queries = new Set<ContinuousQuery>();
  private readonly cadences = new Map<string, Cadence>();
  private replay?: ReplayClock;
  private completed = false;
  private timer?: NodeJS.Timeout;
  /** How long the live clock keeps readings while no query says, as during a deploy. */
  private retention = HOUR;

  constructor(
    readonly settings: EngineSettings,
    parts: EngineParts = {},
  ) {
    super();
    this.setMaxListeners(0);
    this.grid = gridFor(settings);
    this.index = new GridPaneIndex(this.grid);
    this.intake = new Intake(this.index);
    this.now = parts.now ?? (() => Date.now());
    this.executor = parts.executor ?? new ThreadPool(settings.threads);
    if (settings.clock === "replay") this.replay = new ReplayClock();
    else this.tick();
  }

  /** The present, by the engine's clock. It is −Infinity before a replay has begun. */
  get time(): number {
    return this.replay?.time ?? this.now();
  }

  /** Stores readings and returns those it cannot use. With `more`, the rest of a file or sequence is still to come. */
  insert(batches: readonly ReadingBatch[], more = false): Reject[] {
    if (batches.length > 0 && this.completed) this.restart();
    const rejects: Reject[] = [];
    for (const batch of batches) {
      this.learnCadence(batch);
      this.intake.insert(batch, this.admit(batch), rejects);
    }
    if (this.replay && !more && !this.completed) {
      this.replay.settle();
      this.advance(this.replay.time - this.settings.lateness);
    }
    return rejects;
  }

  /** Ends a replay: all its windows close. Readings that come later begin a new one. */
  async complete(): Promise<void> {
    if (this.replay && this.replay.newest > -Infinity) {
      this.completed = true;
      this.replay.time = this.replay.newest;
      this.advance(Infinity);
    }
    await Promise.all([...this.queries].map((query) => query.drained()));
  }

  /** Forgets every reading, and every window that has not been evaluated. */
  reset(): void {
    for (const query of this.queries) query.clear();
    this.restart();
  }

  /** Gives a task each window of a query, from now on. */
  watch(settings: WindowSettings, task: WindowTask): ContinuousQuery {
    const query = new ContinuousQuery(this.index, settings, task, !this.replay, () => this.expire());
    query.startAt(this.completed ? Infinity : this.time - this.settings.lateness);
    this.queries.add(query);
    this.fitWindows();
    if (!this.replay) this.tick();
    return query;
  }

  unwatch(query: ContinuousQuery): void {
    query.stop();
    this.queries.delete(query);
  }

  /** Has a query evaluate the window that ends now. */
  request(query: ContinuousQuery): void {
    this.fitWindows();
    query.request(this.latestTime());
  }

  /** Lends a task one window, out of turn: the query's window that ends at a time, or else any span. */
  async withWindow<T>(
    settings: WindowSettings,
    when: number | Span | undefined,
    task: (window: PinnedWindow) => Promise<T>,
  ): Promise<T> {
    const end = typeof when === "object" ? when.end : (when ?? this.latestTime());
    const span = typeof when === "object" ? when : { start: end - this.windowFor(settings), end };
    const window = pinWindow(this.index, settings, span);
    try {
      return await task(window);
    } finally {
      window.release();
    }
  }

  /** The frame or movie of one window. */
  async evaluate(settings: QuerySettings, when?: number | Span): Promise<Raster> {
    const maker = new TileMaker(this.grid, settings, this.executor);
    return this.withWindow(settings, when, (window) => maker.raster(window));
  }

  /** Closes the live windows that are due. A timer calls this; so may whoever moves a clock that was passed in. */
  tick(): void {
    clearTimeout(this.timer);
    const time = this.now() - this.settings.lateness;
    this.advance(time);
    this.expire();
    // Waking each second notices a wall clock that has jumped.
    const wait = Math.min(SECOND, ...[...this.queries].map((query) => query.nextEnd - time));
    this.timer = setTimeout(() => this.tick(), Math.ceil(wait));
    if (this.queries.size === 0) this.timer.unref();
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    for (const query of this.queries) this.unwatch(query);
    this.removeAllListeners();
    await this.executor.close();
    this.index.clear();
  }

  private latestTime(): number {
    const time = this.time > -Infinity ? this.time : (this.replay?.newest ?? -Infinity);
    if (time === -Infinity) throw new InputError("the replay clock has no time yet: no reading has come");
    return time;
  }

  private advance(time: number): void {
    let closing = false;
    for (const query of this.queries) closing ||= query.closesBy(time);
    if (closing) this.fitWindows();
    for (const query of this.queries) query.advance(time);
    if (closing) this.emit("progress", { time: Math.min(time, this.time), readings: this.index.count });
  }

  private restart(): void {
    for (const query of this.queries) query.pinClosed();
    this.index.clear();
    this.cadences.clear();
    this.completed = false;
    if (!this.replay) return;
    this.replay = new ReplayClock();
    for (const query of this.queries) query.startAt(-Infinity);
    this.fitWindows();
  }

  /** The times that a batch may have. Windows that closed before it came are shielded from it. */
  private admit({ time, count }: ReadingBatch): Admission {
    let first = Infinity;
    for (let i = 0; i < count; i++) if (time[i] < first) first = time[i];
    for (const query of this.queries) if (query.behind && first < query.nextEnd) query.pinClosed();
    // A delayed feed makes its window grow before it is found too old for it.
    if (first <= this.oldestOpen()) this.fitWindows();
    return { oldest: this.oldestOpen(), latest: this.replay ? Infinity : this.now() + MAX_AHEAD, clock: this.replay };
  }

  /** No window that is open, or that could be requested now, reaches back to this time. */
  private oldestOpen(): number {
    const { time } = this;
    let oldest = Infinity;
    for (const query of this.queries) oldest = Math.min(oldest, Math.min(query.nextEnd, time) - query.window);
    return oldest < Infinity ? oldest : this.replay ? -Infinity : time - this.retention;
  }

  private expire(): void {
    this.index.expire(Math.min(this.oldestOpen(), ...[...this.queries].map((query) => query.horizon)));
  }

  private learnCadence(batch: ReadingBatch): void {
    let wanted = this.queries.size === 0;
    for (const { settings } of this.queries) wanted ||= settings.window === undefined;
    const type = batch.sensorType ?? "";
    if (wanted && !this.cadences.has(type) && this.cadences.size < MAX_CADENCES) this.cadences.set(type, new Cadence());
    // Held values last by themselves, however seldom they come.
    if (wanted && !batch.hold) this.cadences.get(type)?.observe(batch, this.replay ? NaN : this.now());
  }

  private windowFor({ window, sensorType }: WindowSettings): number {
    if (window !== undefined) return window;
    const cadences = sensorType === undefined ? [...this.cadences.values()] : [this.cadences.get(sensorType)];
    return Math.max(SHORTEST_AUTOMATIC_WINDOW, ...cadences.map((cadence) => cadence?.window(this.time) ?? 0));
  }

  /** Lets the windows follow the sensors, and the panes and the clock follow the windows. */
  private fitWindows(): void {
    for (const query of this.queries) {
      const window = this.windowFor(query.settings);
      if (window !== query.window) query.pinClosed();
      query.window = window;
    }
    const [longest, ...others] = [...this.queries].sort((a, b) => b.window - a.window);
    if (!longest) return;
    this.retention = longest.window + longest.slide + this.settings.lateness;
    this.index.fitPanes(longest.window, longest.slide);
    if (this.replay) this.replay.stride = (others.at(-1) ?? longest).window;
  }
}
