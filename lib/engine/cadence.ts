import type { ReadingBatch } from "../model/reading.js";
import { DAY, HOUR, MINUTE } from "../model/units.js";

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
const SAMPLE_SIZE = 128;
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
  delay: number;
}

/** Learns, from a sample of the sensors of one type, how long a window has to be for the map not to blink. */
export class Cadence {
  private readonly sample = new Map<string | number, Reports>();
  private step = STEPS[0];

  /** `arrival` is NaN where readings have no delay to speak of. */
  observe({ count, id, x, y, time }: ReadingBatch, arrival: number): void {
    const { sample } = this;
    for (let i = 0; i < count; i++) {
      const at = time[i];
      const sensor = id?.[i] ?? x[i] * Math.PI + y[i];
      const reports = sample.get(sensor);
      if (!reports) {
        if (sample.size < SAMPLE_SIZE && Number.isFinite(at))
          sample.set(sensor, { first: at, last: at, count: 1, delay: arrival - at });
      } else if (at > reports.last && at < Infinity) {
        if (reports.count++ >= MEMORY) {
          reports.first = (reports.first + reports.last) / 2;
          reports.count = (MEMORY + 3) / 2;
        }
        reports.last = at;
        reports.delay = arrival - at;
      } else if (at < reports.last && at !== reports.first && at > -Infinity) {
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
    let needed = span + Math.max(0, median(recent.map(({ delay }) => delay || 0)) ?? 0);
    if (intervals.length === 0 && recent.length > 0) {
      // Nobody has reported twice, so the interval is at least the time since the first report.
      const waited = now - Math.min(...recent.map(({ first }) => first)) + 2 * MINUTE;
      needed = Math.max(needed, Math.min(waited || 0, needed + LONGEST_WAIT));
    }
    // It grows at once, but shrinks only with room to spare, so that it does not flicker between two steps.
    if (all.length > 0) this.step = needed > this.step ? stepFor(needed) : Math.min(this.step, stepFor(needed * 1.25));
    for (const [sensor, { last }] of this.sample) {
      if (Math.abs(now - last) > Math.max(2 * this.step, DAY + HOUR) && this.sample.size === SAMPLE_SIZE)
        this.sample.delete(sensor);
    }
    return this.step;
  }
}

export const SHORTEST_AUTOMATIC_WINDOW = STEPS[0];

function stepFor(needed: number): number {
  return STEPS.find((step) => step >= needed) ?? STEPS[STEPS.length - 1];
}

function median(numbers: number[]): number | undefined {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1];
}
