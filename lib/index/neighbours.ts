import { threadCandidates } from "./candidates.js";
import type { Points } from "./points.js";

const candidates = threadCandidates();

/** Above the limit of the setting k. Masking with it tells the compiler that a place is within the arrays. */
const PLACES = 1023;

const word = new ArrayBuffer(4);
const scratch = {
  /**
   * A tournament among the k neighbours, whose root is the farthest. An entry is a rounded distance with the
   * neighbour's place in its low bits. Unlike a heap or a sorted list, it is kept up without unguessable branches.
   */
  tournament: new Int32Array(2 * (PLACES + 1)),
  /** The bits of a Float32 that is not negative sort as the number does. */
  float: new Float32Array(word),
  floatBits: new Int32Array(word),
};

/** Math.max of integers that are not negative, without its branch. */
function greater(a: number, b: number): number {
  const gap = (a - b) | 0;
  return (a - (gap & (gap >> 31))) | 0;
}

/**
 * The k nearest points to one place, among candidates. The candidates are a stretch of their list, and the nearest are
 * moved to its front. A search from a place nearby then starts with a set that is nearly right.
 */
export class Neighbours {
  x = NaN;
  y = NaN;
  /** Points farther on the ground than the root of this do not count. */
  reach = Infinity;
  /** The neighbours are the `count` candidates in the list from `first` on, in no order. */
  first = 0;
  count = 0;
  /** The squared space-time distance of the farthest, nearly; Infinity while there are fewer than k. */
  worst = Infinity;

  private readonly placeMask: number;
  /** Whether the radius mattered last time, as it then probably will again. */
  private clipped = false;
  /** k as an integer. */
  private readonly places: number;

  /** With an infinite `k`, the paper's Virtual List, every point within reach is a neighbour. */
  constructor(
    readonly points: Points,
    readonly k: number,
  ) {
    const places = Number.isFinite(k) ? k : 1;
    this.placeMask = (1 << (32 - Math.clz32(places - 1))) - 1;
    this.places = places;
  }

  /** The point that is the neighbour in a place, from 0. */
  pointAt(place: number): number {
    return candidates.origins[candidates.list[this.first + place]];
  }

  /** Finds the neighbours among the candidates in [from, to). */
  choose(from: number, to: number): void {
    this.first = from;
    if (to - from > this.k && !this.clipped) {
      // Away from the edge of the radius, the k nearest of all are within it anyway.
      this.compete(from, to);
      if (this.worst <= this.reach || this.allInReach()) return;
    }
    const inReach = this.takeAll(from, to);
    if (this.count > this.k) this.compete(from, inReach);
    this.clipped = inReach < to && this.worst > this.reach;
  }

  /** The nearest of the neighbours. */
  nearest(): number {
    let best = 0;
    for (let place = 1; place < this.count; place++) if (this.order(place, best) < 0) best = place;
    return this.pointAt(best);
  }

  /** Puts the neighbours in the one order that depends on nothing but the readings: the nearest first. */
  sort(): void {
    const { list, distances } = candidates;
    const { first } = this;
    const places = Array.from({ length: this.count }, (_, place) => place).sort((a, b) => this.order(a, b));
    list.set(
      places.map((place) => list[first + place]),
      first,
    );
    distances.set(places.map((place) => distances[place]));
  }

  private order(a: number, b: number): number {
    return candidates.distances[a] - candidates.distances[b] || this.points.compare(this.pointAt(a), this.pointAt(b));
  }

  private allInReach(): boolean {
    const { first, count, x, y, reach } = this;
    const { list, xs, ys } = candidates;
    for (let i = first; i < first + count; i++) {
      const dx = xs[list[i]] - x;
      const dy = ys[list[i]] - y;
      if (dx * dx + dy * dy > reach) return false;
    }
    return true;
  }

  /** Moves the candidates within reach to the front, takes them as the neighbours and returns their end. */
  private takeAll(from: number, to: number): number {
    const { x, y, reach } = this;
    const { list, xs, ys, lags, distances } = candidates;
    let count = 0;
    for (let i = from; i < to; i++) {
      const row = list[i];
      const dx = xs[row] - x;
      const dy = ys[row] - y;
      const ground = dx * dx + dy * dy;
      // No branch: swapping two that are out of reach does no harm.
      list[i] = list[from + count];
      list[from + count] = row;
      distances[count] = ground + lags[row];
      count += +(ground <= reach);
    }
    this.count = count;
    this.worst = Infinity;
    return from + count;
  }

  /** Takes the first k candidates, and lets each of the others replace the farthest if it is nearer. */
  private compete(from: number, to: number): void {
    const { x, y } = this;
    const { list, xs, ys, lags, distances } = candidates;
    const { tournament, float, floatBits } = scratch;
    const k = this.places & PLACES;
    const placeMask = this.placeMask & PLACES;
    for (let place = 0; place < k; place++) {
      const row = list[from + place];
      const dx = xs[row] - x;
      const dy = ys[row] - y;
      float[0] = distances[place] = dx * dx + dy * dy + lags[row];
      tournament[k + place] = (floatBits[0] & ~placeMask) | place;
    }
    for (let node = k - 1; node > 0; node--) tournament[node] = greater(tournament[2 * node], tournament[2 * node + 1]);

    let farthest = tournament[1];
    // Beyond this, a candidate is certainly farther than every neighbour.
    floatBits[0] = (farthest | placeMask) + 1;
    let bar = float[0];
    // The nearest candidate that was under the bar and is no neighbour.
    let loser = 0x7fffffff;
    const end = to | 0;
    for (let i = (from + k) | 0; i < end; i++) {
      let row: number;
      let distance: number;
      // Most candidates only pass through this loop, which is small enough to stay in registers.
      do {
        row = list[i];
        const dx = xs[row] - x;
        const dy = ys[row] - y;
        distance = dx * dx + dy * dy + lags[row];
      } while (distance > bar && ++i < end);
      if (distance > bar) break;
      float[0] = distance;
      const place = farthest & placeMask;
      let entry = (floatBits[0] & ~placeMask) | place;
      loser = farthest;
      if (entry >= farthest) continue;
      list[i] = list[from + place];
      list[from + place] = row;
      distances[place] = distance;
      for (let node = k + place; node > 1; node >>= 1) {
        tournament[node] = entry;
        entry = greater(entry, tournament[node ^ 1]);
      }
      farthest = entry;
      floatBits[0] = (farthest | placeMask) + 1;
      bar = float[0];
    }
    this.count = k;
    this.worst = bar;
    if ((loser | placeMask) === (farthest | placeMask)) this.settleCloseCall(from + k, to);
  }

  /** Rounded distances could not tell the last neighbour from a loser, so exact ones and the tie-break decide. */
  private settleCloseCall(from: number, to: number): void {
    const { first, count, points, x, y } = this;
    const { list, xs, ys, lags, origins, distances } = candidates;
    for (let i = from; i < to; i++) {
      const row = list[i];
      const dx = xs[row] - x;
      const dy = ys[row] - y;
      const distance = dx * dx + dy * dy + lags[row];
      if (distance > this.worst) continue;
      let last = 0;
      for (let place = 1; place < count; place++) if (this.order(place, last) > 0) last = place;
      if ((distance - distances[last] || points.compare(origins[row], this.pointAt(last))) >= 0) continue;
      list[i] = list[first + last];
      list[first + last] = row;
      distances[last] = distance;
    }
  }
}
