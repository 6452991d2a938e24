import { grown } from "./rows.js";

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);

/** Stirs a 32-bit word into a hash. The high bits of the result are the well-mixed ones. */
export function mix(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}

export function mixNumber(hash: number, number: number): number {
  double[0] = number;
  return mix(hash, words[0] ^ Math.imul(words[1], 0x85ebca6b));
}

export const EMPTY = -1;

/** The slots of an open-addressed hash table, reused from one job to the next. The caller compares the keys. */
export class Slots {
  slots = new Int32Array(0);
  /** A hash's first slot is `hash >>> shift`, and the next one `(slot + 1) & mask`. */
  shift = 0;
  mask = 0;

  clearFor(keys: number): this {
    this.shift = Math.clz32(3 * keys + 1);
    this.mask = -1 >>> this.shift;
    this.slots = grown(this.slots, this.mask + 1).fill(EMPTY, 0, this.mask + 1);
    return this;
  }
}
