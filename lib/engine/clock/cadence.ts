import { mixNumber } from "../../index/hashing.js";
import type { ReadingBatch } from "../../model/reading.js";
import { DAY, HOUR, MINUTE } from "../../model/units.js";

const STEPS = [
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  4 * HOUR,
  6 * HOUR,
  12 * HOUR,
  DAY,
  2 * DAY,
  4 * DAY,
  7 * DAY,
  30 * DAY,
  100 * DAY,
];
const LONGEST_WINDOW = STEPS[STEPS.length - 1];
const SAMPLE_SIZE = 128;
const MARK_BITS = 12;
/** Older reports fade once a sensor has sent this many. */
const MEMORY = 32;
/** A reading later than this, and than three intervals, is a recording rather than a slow feed. */
const LONGEST_DELAY = 6 * HOUR;
/** How long to wait for a second report from any sensor. */
const LONGEST_WAIT = 2 * HOUR;

interface Reports {
  first: number;
  last: number;
  count: number;
  /** When the last reading came, and how late it and the delivery before it were. */
  arrival: number;
  delay: number;
  delayBefore: number;
}

/** What is worth keeping of a cadence when the program ends. */
export interface CadenceState {
  step: number;
  /** While no sensor has reported twice, for how long that has been so. */
  waited?: number;
}

/** Learns, from a sample of the sensors of one type, how long a window has to be for the map not to blink. */
export class Cadence {
  private readonly sample = new Map<string | number, Reports>();
  /** By the hash of a numbered sensor: whether it may be in the sample. */
  private readonly marks = new Uint8Array(1 << MARK_BITS);
  private step = STEPS[0];
  /** Since when nobody has reported twice; undefined once somebody has. */
  private waitingSince: number | undefined = Infinity;
  /** After a break, the window does not shrink before this time. */
  private keepUntil = -Infinity;
  private changed = false;

  /** `arrival` is NaN where readings have no delay to speak of. */
  observe({ count, id, x, y, time }: ReadingBatch, arrival: number): void {
    const { sample, marks } = this;
    // What comes first after a break is likely to be a backlog.
    const firstDelay = this.keepUntil > arrival ? 0 : Infinity;
    this.changed = true;
    for (let i = 0; i < count; i++) {
      const at = time[i];
      if (!Number.isFinite(at) || at > arrival + MINUTE || at < arrival - LONGEST_WINDOW) continue;
      const sensor = id?.[i] ?? x[i] * Math.PI + y[i];
      // Looking a fraction up in a Map is slow, and nearly all of a large network are not in the sample.
      if (typeof sensor === "number") {
        const mark = mixNumber(0, sensor) >>> (32 - MARK_BITS);
        if (sample.size < SAMPLE_SIZE) marks[mark] = 1;
        else if (!marks[mark]) continue;
      }
      const reports = sample.get(sensor);
      if (!reports) {
        if (sample.size < SAMPLE_SIZE)
          sample.set(sensor, { first: at, last: at, count: 1, arrival, delay: arrival - at, delayBefore: firstDelay });
      } else if (at > reports.last) {
        // Readings that come much faster than they were taken are one delivery.
        if (2 * (arrival - reports.arrival) > at - reports.last) reports.delayBefore = reports.delay;
        reports.arrival = arrival;
        if (reports.count++ >= MEMORY) {
          reports.first = (reports.first + reports.last) / 2;
          reports.count = (MEMORY + 3) / 2;
        }
        reports.last = at;
        reports.delay = arrival - at;
      } else if (at < reports.last && at !== reports.first) {
        reports.first = Math.min(reports.first, at);
        reports.count++;
      }
    }
  }

  /** Three times the usual interval plus the usual delay, rounded up to a step. */
  window(now: number): number {
    const all = [...this.sample.values()];
    const intervals = all
      .filter(({ count }) => count > 1)
      .map(({ first, last, count }) => (last - first) / (count - 1));
    const span = 3 * (median(intervals) ?? 0);
    const recent = all.filter(({ delay }) => !(delay > Math.max(LONGEST_DELAY, span)));
    // One late delivery is a backlog; two are a slow feed.
    let needed =
      span + Math.max(0, median(recent.map(({ delay, delayBefore }) => Math.min(delay, delayBefore) || 0)) ?? 0);
    if (intervals.length > 0) this.waitingSince = undefined;
    if (this.waitingSince !== undefined) {
      // Nobody has reported twice, so the interval is at least the time since the first report.
      this.waitingSince = Math.min(this.waitingSince, ...recent.map(({ first }) => first));
      needed = Math.max(needed, Math.min(now - this.waitingSince + 2 * MINUTE || 0, needed + LONGEST_WAIT));
    }
    // It grows at once, but shrinks only with room to spare, so that it does not flicker between two steps.
    if (needed > this.step) this.step = stepFor(needed);
    else if (intervals.length > 0 && now >= this.keepUntil) this.step = Math.min(this.step, stepFor(needed * 1.25));
    for (const [sensor, { last }] of this.sample) {
      if (Math.abs(now - last) > Math.max(2 * this.step, DAY + HOUR) && this.sample.size === SAMPLE_SIZE)
        this.sample.delete(sensor);
    }
    this.changed = false;
    return this.step;
  }

  state(now: number): CadenceState {
    if (this.changed) this.window(now);
    const waited = now - (this.waitingSince ?? Infinity);
    // In coarse steps, so that it seldom has to be written.
    const coarse = Math.floor(Math.min(waited, LONGEST_WAIT) / STEPS[0]) * STEPS[0];
    return { step: this.step, ...(waited > -Infinity && { waited: Math.max(0, coarse) }) };
  }

  /** Goes on after a restart or a jump of the clock. The break is no interval of the sensors, so they are learned anew. */
  resume({ step, waited }: CadenceState, now: number): void {
    this.sample.clear();
    this.step = step;
    this.keepUntil = now + step;
    this.waitingSince = waited === undefined ? undefined : now - waited;
  }
}

export const SHORTEST_AUTOMATIC_WINDOW = STEPS[0];

function stepFor(needed: number): number {
  return STEPS.find((step) => step >= needed) ?? LONGEST_WINDOW;
}

function median(numbers: number[]): number | undefined {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1];
}
