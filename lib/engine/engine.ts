import { EventEmitter } from "node:events";
import type { Executor } from "../execute/jobs.js";
import { ThreadPool } from "../execute/thread-pool.js";
import { pacer } from "../formats/pacer.js";
import { gridFor } from "../geo/region.js";
import { GridPaneIndex } from "../index/grid-pane-index.js";
import type { Raster } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import type { ReadingBatch, Reject } from "../model/reading.js";
import type { EngineSettings } from "../settings/engine.js";
import type { QuerySettings, WindowSettings } from "../settings/query.js";
import type { ContinuousQuery, WindowTask } from "./continuous-query.js";
import { defaultMemoryLimit, type Health } from "./health.js";
import { type Gate, Inlet } from "./inlet.js";
import { type Admission, Intake } from "./intake.js";
import { LiveKeeper } from "./clock/live-keeper.js";
import { Pause } from "./clock/pause.js";
import { Queries } from "./queries.js";
import { ReplayKeeper } from "./clock/replay-keeper.js";
import { TileMaker } from "./tile-maker.js";
import type { EngineState, Timekeeper, Works } from "./clock/timekeeper.js";
import { type PinnedWindow, pinWindow, type Span } from "./window.js";

/** Past this share of its memory limit, an index keeps nothing just in case. */
const CRAMPED = 0.9;
/** The sender of the readings that are relayed. */
export const RELAY = "relay";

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
  /** Milliseconds that pass steadily, however `now` is set. A `now` that is given alone never jumps. */
  uptime?: () => number;
  /** Input that was waiting for an earlier engine. */
  inlet?: Inlet;
  /** For how long readings are kept even if no query needs them. */
  keep?: number;
}

interface Events {
  progress: [Progress];
  /** Readings that were taken, as they were given. The batch is only lent. */
  stored: [ReadingBatch];
  /** Readings that were offered, had to wait, and then proved unusable. */
  rejected: [sender: string, rejects: Reject[]];
  reset: [];
}

/** One index with its clock, its continuous queries and the threads that evaluate them. */
export class Engine extends EventEmitter<Events> {
  readonly grid: Grid;
  readonly index: GridPaneIndex;
  readonly inlet: Inlet;
  /** The wall clock. */
  readonly now: () => number;
  executor: Executor;

  private readonly intake: Intake;
  private readonly queries: Queries;
  private readonly keeper: Timekeeper;
  private restoring?: Promise<unknown>;
  private pause?: Pause;
  private suspended = false;
  /** Changes when the readings are given up, which ends a restore. */
  private life = 0;

  constructor(
    readonly settings: EngineSettings,
    parts: EngineParts = {},
  ) {
    super();
    this.setMaxListeners(0);
    const live = settings.clock !== "replay";
    const uptime = parts.uptime ?? parts.now ?? (() => performance.now());
    this.now = parts.now ?? (() => Date.now());
    this.grid = gridFor(settings);
    this.index = new GridPaneIndex(this.grid);
    this.intake = new Intake(this.index, settings.memory ?? defaultMemoryLimit());
    this.queries = new Queries(this.index, live, uptime, () => this.expire(), parts.keep);
    const works: Works = {
      index: this.index,
      queries: this.queries,
      lateness: settings.lateness,
      advance: (time, leap) => this.advance(time, leap),
      expire: () => this.expire(),
    };
    this.keeper = live ? new LiveKeeper(works, this.now, uptime) : new ReplayKeeper(works);
    this.executor = parts.executor ?? new ThreadPool(settings.threads);
    this.inlet = parts.inlet ?? new Inlet();
    this.inlet.connect(this.gate());
    this.keeper.start();
  }

  /** The present, by the engine's clock. It is −Infinity before a replay has begun. */
  get time(): number {
    return this.keeper.time;
  }

  /** No query has a use for readings up to this time, even if the wall clock has wrongly jumped ahead. */
  get horizon(): number {
    if (this.restoring || this.suspended) return -Infinity;
    return this.queries.horizon(this.time) - this.keeper.doubt;
  }

  get health(): Health {
    return {
      held: this.index.count,
      waiting: this.inlet.readings,
      memory: this.index.footprint + this.inlet.bytes,
      memoryLimit: this.intake.memoryLimit,
      restoring: this.restoring !== undefined,
      queries: this.queries.active.map(({ health }) => health),
    };
  }

  /** Stores readings and returns those it cannot use. With `more`, the rest of a file or sequence is still to come. */
  insert(batches: readonly ReadingBatch[], more = false): Reject[] {
    const rejects: Reject[] = [];
    for (const batch of batches) {
      const taken = this.intake.insert(batch, this.keeper.admit(batch), rejects);
      if (taken.count > 0) this.emit("stored", taken);
    }
    if (!more) this.keeper.settle();
    return rejects;
  }

  /** Like `insert`, but readings wait while a replay's maps are far behind. Their rejects then come as an event. */
  offer(batches: readonly ReadingBatch[], more = false, sender = ""): Reject[] {
    return this.inlet.offer({ batches, more, sender });
  }

  /**
   * Like `offer`, for readings that are kept elsewhere: they are not announced as `stored`. During a pause they are a
   * backlog that came in at `arrival`, and count for the newest closed windows too.
   */
  relay(batch: ReadingBatch, arrival: number): Reject[] {
    if (this.settings.clock === "replay") return this.offer([batch], false, RELAY);
    const rejects: Reject[] = [];
    this.intake.insert(batch, this.pause ? this.admitBacklog(batch, arrival) : this.keeper.admit(batch), rejects);
    return this.pause ? rejects.filter(({ code }) => code !== "too-old") : rejects;
  }

  /** While it is paused, a live index evaluates no window. Afterwards, each query has the newest that it missed. */
  setPaused(paused: boolean): void {
    const { pause } = this;
    this.pause = paused && this.settings.clock === "live" ? (pause ?? new Pause()) : undefined;
    if (!pause || this.pause) return;
    for (const query of this.queries.active) {
      if (pause.missed.has(query)) this.repeat(query);
      if (pause.requested.has(query)) this.request(query);
    }
    pause.emit("end");
  }

  /** Ends a replay: all its windows close. Readings that come later begin a new one. */
  async complete(): Promise<void> {
    this.inlet.offer({ batches: [], more: true, sender: "", complete: true });
    await this.inlet.drained();
    await this.queries.drained();
  }

  /** Forgets every reading, and every window that has not been evaluated. */
  reset(): void {
    this.life++;
    this.inlet.clear();
    for (const query of this.queries.all) query.clear();
    this.keeper.reset();
    this.emit("reset");
  }

  /** Gives a task each window that ends `from` now on, and at once the newest live window if that has readings. */
  watch(settings: WindowSettings, task: WindowTask, from = this.keeper.opening): ContinuousQuery {
    const query = this.queries.watch(settings, task, from);
    this.keeper.fit();
    this.repeat(query);
    return query;
  }

  /** The query's windows and readings are kept a while, for a task that asks for the same after a deploy. */
  unwatch(query: ContinuousQuery): void {
    this.queries.park(query);
    this.keeper.tick();
  }

  /** Ends a query for good. */
  drop(query: ContinuousQuery): void {
    this.queries.drop(query);
    this.keeper.fit();
    this.keeper.tick();
  }

  /** Has a query evaluate the window that ends now. */
  request(query: ContinuousQuery): void {
    if (this.pause) return void this.pause.requested.add(query);
    const end = this.keeper.latest;
    if (this.restoring)
      return void this.restoring.then(() => this.queries.active.includes(query) && query.request(end));
    this.keeper.fit();
    query.request(end);
  }

  /** Has a live query evaluate its newest window again. */
  repeat(query: ContinuousQuery): void {
    this.keeper.tick();
    if (!this.restoring) this.comeBack(query);
  }

  /** Lends a task one window, out of turn: the query's window that ends at a time, or else any span. */
  async withWindow<T>(
    settings: WindowSettings,
    when: number | Span | undefined,
    task: (window: PinnedWindow) => Promise<T>,
  ): Promise<T> {
    if (this.restoring) await this.restoring;
    if (this.pause) await this.pause.over();
    const end = typeof when === "object" ? when.end : (when ?? this.keeper.latest);
    const span =
      typeof when === "object" ? when : { start: end - this.queries.cadences.windowFor(settings, this.time), end };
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
    this.keeper.tick();
  }

  state(): EngineState {
    return this.keeper.state();
  }

  /** Goes on from another engine's state. */
  inherit(state: EngineState): void {
    this.keeper.inherit(state);
  }

  /**
   * Takes back earlier readings, whatever their age, a few milliseconds at a time. New ones may come meanwhile, but no
   * window closes and nothing expires until all are in.
   */
  restore(batches: AsyncIterable<ReadingBatch>, onReject: (reject: Reject) => void): Promise<void> {
    const { life } = this;
    const fill = async (): Promise<void> => {
      const pace = pacer();
      for await (const batch of batches) {
        if (life !== this.life) break;
        const rejects: Reject[] = [];
        this.intake.insert(batch, { oldest: -Infinity, latest: Infinity }, rejects);
        rejects.forEach(onReject);
        this.keeper.restored(batch);
        await pace();
      }
    };
    this.keeper.stop();
    const filled = fill();
    this.restoring = Promise.allSettled([filled]).then(() => {
      this.restoring = undefined;
      this.proceed();
    });
    return this.restoring.then(() => filled);
  }

  /** Stops the clock and the threads, and keeps the readings and the windows that wait. */
  async suspend(): Promise<void> {
    if (this.suspended) return;
    this.suspended = true;
    this.keeper.stop();
    this.inlet.connect(undefined);
    for (const query of this.queries.active) this.queries.park(query);
    await this.executor.close();
  }

  resume(executor: Executor = new ThreadPool(this.settings.threads)): void {
    this.suspended = false;
    this.executor = executor;
    this.inlet.connect(this.gate());
    this.proceed();
  }

  async close(): Promise<void> {
    this.life++;
    this.removeAllListeners();
    await this.suspend();
    this.queries.dropParked(true);
    this.index.close();
  }

  private proceed(): void {
    if (this.suspended || this.restoring) return;
    this.keeper.start();
    for (const query of this.queries.active) this.comeBack(query);
  }

  private comeBack(query: ContinuousQuery): void {
    if (this.pause) this.pause.missed.add(query);
    else query.comeBack(this.time);
  }

  private admitBacklog(batch: ReadingBatch, arrival: number): Admission {
    const admission = this.keeper.admit(batch, arrival);
    const starts = this.queries.active.map(({ lastEnd, window }) => lastEnd - window);
    return { ...admission, oldest: Math.min(admission.oldest, ...starts) };
  }

  private advance(time: number, leap?: boolean): void {
    const closing = this.queries.active.some((query) => query.closesBy(time));
    if (closing || (this.settings.clock === "live" && this.queries.all.length === 0)) this.keeper.fit();
    if (this.pause) return this.queries.all.forEach((query) => this.pause?.pass(query, time));
    for (const query of this.queries.all) query.advance(time, leap);
    if (closing) this.emit("progress", { time: Math.min(time, this.time), readings: this.index.count });
  }

  private expire(): void {
    if (this.restoring || this.suspended) return;
    const cramped = this.index.footprint > CRAMPED * this.intake.memoryLimit;
    this.queries.dropParked(cramped && this.queries.active.length > 0);
    this.index.expire(cramped ? this.queries.horizon(this.time) : this.horizon);
  }

  private gate(): Gate {
    return {
      congested: (batches) => this.keeper.congested(batches),
      cleared: async () => void (await (this.restoring ?? this.queries.drained())),
      full: (bytes) => (bytes + this.index.footprint >= this.intake.memoryLimit ? this.intake.memoryFull : undefined),
      take: ({ batches, more, complete }) => (complete ? (this.keeper.complete(), []) : this.insert(batches, more)),
      refused: (sender, rejects) => this.emit("rejected", sender, rejects),
    };
  }
}
