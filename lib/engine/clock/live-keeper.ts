import { earliestOf, latestOf } from "../../model/batch-times.js";
import type { ReadingBatch } from "../../model/reading.js";
import { HOUR, MINUTE, SECOND } from "../../model/units.js";
import type { Admission } from "../intake.js";
import type { EngineState, Timekeeper, Works } from "./timekeeper.js";
import { WallClock } from "./wall-clock.js";

const MAX_AHEAD = MINUTE;
/** The longest that a jump of the wall clock is doubted. */
const MAX_DOUBT = HOUR;

/** Closes windows by the wall clock, whether or not anything arrives. */
export class LiveKeeper implements Timekeeper {
  private readonly wall: WallClock;
  private timer?: NodeJS.Timeout;
  private running = false;
  /** Whether the windows since the last tick went by in a jump or a pause, rather than for want of speed. */
  private leapt = false;
  private newestRestored = -Infinity;

  constructor(
    private readonly works: Works,
    now: () => number,
    uptime: () => number,
  ) {
    const { cadences } = works.queries;
    this.wall = new WallClock(now, uptime, (by) => {
      this.leapt = true;
      cadences.resume(cadences.states(now() - by), now());
    });
  }

  get time(): number {
    return this.wall.read();
  }

  get latest(): number {
    return this.time;
  }

  get opening(): number {
    return this.time - this.works.lateness;
  }

  /** Once a window's length has really passed, the readings from before a jump are too old by any clock. */
  get doubt(): number {
    const { index, queries } = this.works;
    const holds = [...index.series.values()].some(({ held }) => held.size > 0);
    return this.wall.doubt(holds ? MAX_DOUBT : Math.min(queries.longest || MAX_DOUBT, MAX_DOUBT));
  }

  fit(): void {
    this.works.queries.fit(this.time);
  }

  admit(batch: ReadingBatch, arrival?: number): Admission {
    const { queries } = this.works;
    const { time } = this;
    if (queries.automatic) {
      queries.cadences.observe(batch, arrival ?? time);
      // A delayed feed makes its window grow before it is found too old for it.
      if (earliestOf(batch) <= queries.oldestOpen(time)) this.fit();
    }
    return { oldest: queries.oldestOpen(time), latest: time + MAX_AHEAD };
  }

  /** A live window is pinned as it closes. */
  congested(): boolean {
    return false;
  }

  settle(): void {}

  complete(): void {}

  tick(): void {
    if (!this.running) return;
    clearTimeout(this.timer);
    const { works, opening } = this;
    const began = performance.now();
    works.advance(opening, this.leapt);
    this.leapt = false;
    works.expire();
    const due = Math.min(...works.queries.active.map(({ nextEnd }) => nextEnd - opening));
    // Tiny slides get a part of the event loop at most. Waking each second notices a wall clock that has jumped.
    const spent = performance.now() - began;
    this.timer = setTimeout(() => this.tick(), Math.ceil(Math.min(SECOND, Math.max(due - spent, 4 * spent))));
    if (works.queries.active.length === 0) this.timer.unref();
  }

  reset(): void {
    this.works.index.clear();
    this.works.queries.cadences.clear();
  }

  stop(): void {
    this.running = false;
    clearTimeout(this.timer);
  }

  start(): void {
    if (this.newestRestored > -Infinity) this.wall.doubtFrom(this.newestRestored);
    this.newestRestored = -Infinity;
    this.running = this.leapt = true;
    this.fit();
    this.tick();
  }

  restored(batch: ReadingBatch): void {
    this.newestRestored = Math.max(this.newestRestored, latestOf(batch));
  }

  state(): EngineState {
    const { all, cadences } = this.works.queries;
    // Filters have no say in what is kept, and their polygons may take megabytes.
    const windows = all.map(({ settings }) => ({ ...settings, mask: undefined, where: undefined }));
    const distinct = new Map(windows.map((settings) => [JSON.stringify(settings), { settings }]));
    return { queries: [...distinct.values()], cadences: cadences.states(this.time) };
  }

  inherit({ queries, cadences }: EngineState): void {
    for (const { settings } of queries) this.works.queries.expect(settings, this.opening);
    this.works.queries.cadences.resume(cadences, this.time);
    this.fit();
  }
}
