import { earliestOf } from "../../model/batch-times.js";
import { InputError } from "../../model/errors.js";
import type { ReadingBatch } from "../../model/reading.js";
import type { ContinuousQuery } from "../continuous-query.js";
import type { Admission } from "../intake.js";
import { ReplayClock } from "./replay-clock.js";
import type { EngineState, Timekeeper, Works } from "./timekeeper.js";

/** So many windows are pinned in one go without holding up the event loop. */
const QUICK_PINS = 64;

/** Closes windows as the readings' own times pass them. None is skipped. */
export class ReplayKeeper implements Timekeeper {
  readonly doubt = 0;
  private clock = new ReplayClock();
  private running = false;
  /** Whether no reading has come since a deploy. */
  private resumed = false;

  constructor(private readonly works: Works) {}

  get time(): number {
    return this.clock.time;
  }

  get latest(): number {
    const time = this.time > -Infinity ? this.time : this.clock.newest;
    if (time === -Infinity) throw new InputError("the replay clock has no time yet: no reading has come");
    return time;
  }

  get opening(): number {
    return this.clock.completed ? Infinity : this.time - this.works.lateness;
  }

  fit(): void {
    this.clock.stride = this.works.queries.fit(this.time);
  }

  admit(batch: ReadingBatch): Admission {
    const { queries } = this.works;
    const first = earliestOf(batch);
    const anew = this.beginsAnew(first);
    if (anew) queries.dropParked(true);
    let blockedUpTo = -Infinity;
    for (const query of queries.all) {
      if (!mustNotSee(query, first, anew) || query.pinClosed()) continue;
      blockedUpTo = Math.max(blockedUpTo, anew ? Infinity : query.lastEnd);
    }
    if (blockedUpTo === Infinity) return { oldest: -Infinity, latest: Infinity, blockedUpTo };
    if (anew) this.reset();
    this.resumed = false;
    if (queries.automatic) {
      queries.cadences.observe(batch, NaN);
      if (first <= queries.oldestOpen(this.time)) this.fit();
    }
    return { oldest: queries.oldestOpen(this.time), latest: Infinity, clock: this.clock, blockedUpTo };
  }

  congested(batches: readonly ReadingBatch[]): boolean {
    if (!this.running) return true;
    const lagging = this.works.queries.active.filter(({ backlog }) => backlog > QUICK_PINS);
    if (lagging.length === 0 || batches.length === 0) return false;
    const first = batches.reduce((least, batch) => Math.min(least, earliestOf(batch)), Infinity);
    return lagging.some((query) => mustNotSee(query, first, this.beginsAnew(first)));
  }

  settle(): void {
    this.clock.settle();
    this.tick();
  }

  complete(): void {
    if (this.clock.newest === -Infinity) return;
    this.clock.completed = true;
    this.clock.time = this.clock.newest;
    this.tick();
  }

  tick(): void {
    if (this.running) this.works.advance(this.opening);
  }

  reset(): void {
    const { index, queries } = this.works;
    index.clear();
    queries.cadences.clear();
    this.clock = new ReplayClock();
    for (const query of queries.all) query.startAt(-Infinity);
    this.fit();
  }

  stop(): void {
    this.running = false;
  }

  start(): void {
    this.running = this.resumed = true;
    this.tick();
  }

  restored(): void {}

  state(): EngineState {
    const { all, cadences } = this.works.queries;
    const queries = all.map(({ settings, dueEnd }) => ({ settings, dueEnd }));
    return { queries, cadences: cadences.states(this.time), replay: this.clock };
  }

  inherit({ queries, cadences, replay = this.clock }: EngineState): void {
    this.clock = replay;
    for (const { settings, dueEnd = this.opening } of queries) this.works.queries.expect(settings, dueEnd);
    this.works.queries.cadences.resume(cadences, this.time);
    this.fit();
  }

  /** Readings after the end of input begin a new replay. So does a recording that a deploy has started over. */
  private beginsAnew(first: number): boolean {
    const { clock } = this;
    return (
      clock.completed || (this.resumed && first <= clock.earliest && first <= this.works.queries.oldestOpen(this.time))
    );
  }
}

/** Whether readings from `first` on would change windows that have closed but are still in the index. */
function mustNotSee(query: ContinuousQuery, first: number, anew: boolean): boolean {
  return query.behind && (anew || first <= query.lastEnd);
}
