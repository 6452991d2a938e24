import { SECOND } from "../model/units.js";
import type { Formula, Mode, Program, Signature } from "./program.js";
import { distanceTo } from "./signature.js";

/** No mode fits, or two fit about as well. */
const UNKNOWN_MODE: Mode = { number: -1, label: "Unknown", estimates: [] };

/** Gives the mode at a tick, or undefined while something that it depends on has no value. */
export type ModeFinder = (slots: Float64Array, time: number, isDue: (formula: Formula) => boolean) => Mode | undefined;

/** The first mode whose condition holds. */
export function byConditions(conditions: Program["conditions"]): ModeFinder {
  return (slots) => {
    for (const { mode, holds } of conditions) {
      const truth = holds(slots);
      if (truth !== 0) return Number.isNaN(truth) ? undefined : mode;
    }
    return UNKNOWN_MODE;
  };
}

/** The last values of one error. A tick without a value empties it. */
class History {
  count = 0;
  private next = 0;
  private newest = 0;
  private readonly times: Float64Array;
  private readonly values: Float64Array;
  private readonly scratch: Float64Array;
  private sortedFor = NaN;

  constructor(private readonly omega: number) {
    [this.times, this.values, this.scratch] = [0, 1, 2].map(() => new Float64Array(omega));
  }

  push(time: number, value: number): void {
    this.sortedFor = NaN;
    if (Number.isNaN(value)) {
      this.count = this.next = 0;
      return;
    }
    this.times[this.next] = this.newest = time;
    this.values[this.next] = value;
    this.next = (this.next + 1) % this.omega;
    this.count = Math.min(this.count + 1, this.omega);
  }

  /** Where a line of the slope through each value stands at the newest time, in rising order. */
  offsets(slope: number): Float64Array {
    const offsets = this.count === this.omega ? this.scratch : this.scratch.subarray(0, this.count);
    if (slope === this.sortedFor) return offsets;
    for (let i = 0; i < this.count; i++) offsets[i] = this.values[i] + (slope * (this.newest - this.times[i])) / SECOND;
    this.sortedFor = slope;
    return offsets.sort();
  }
}

/**
 * The mode whose signature is nearest to the last `omega` errors. A mode's likelihood is the least distance over its
 * own, and the best is believed only while every other stays below `tau`.
 */
export function bySignatures(signatures: Signature[], omega: number, tau: number): ModeFinder {
  const errors = [...new Set(signatures.map(({ error }) => error))];
  const histories = errors.map(() => new History(omega));
  const watched = signatures.map(({ error }) => histories[errors.indexOf(error)]);
  const distances = new Float64Array(signatures.length);
  return (slots, time, isDue) => {
    errors.forEach((error, i) => isDue(error) && histories[i].push(time, slots[error.slot]));
    if (histories.some(({ count }) => count === 0)) return undefined;
    let best = 0;
    signatures.forEach(({ shape }, i) => {
      distances[i] = distanceTo(shape, watched[i].offsets(shape.slope));
      if (distances[i] < distances[best]) best = i;
    });
    const { mode } = signatures[best];
    const isRival = (other: Signature, i: number): boolean =>
      other.mode.number !== mode.number && (distances[i] === 0 || distances[best] / distances[i] >= tau);
    return signatures.some(isRival) ? UNKNOWN_MODE : mode;
  };
}
