import { Point, type Points } from "./points.js";
import { grown } from "./rows.js";

/** The bits of a Float32 that is not negative sort as the number does. */
const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** Math.max of integers that are not negative, without its branch. */
function greater(a: number, b: number): number {
  const gap = (a - b) | 0;
  return (a - (gap & (gap >> 31))) | 0;
}

/**
 * The k nearest points to one place, among candidates. The candidates are a stretch of `list`, and the nearest are
 * moved to its front. A search from a place nearby then starts with a set that is nearly right.
 */
export class Neighbours {
  x = NaN;
  y = NaN;
  /** Points farther on the ground than the root of this do not count. */
  reach = Infinity;
  /** The neighbours are the `count` points from `first` on, in no order. */
  list = new Int32Array(1024);
  first = 0;
  count = 0;
  /** The squared space-time distance of each neighbour. */
  distances: Float64Array;
  /** That of the farthest, nearly; Infinity while there are fewer than k. */
  worst = Infinity;

  /**
   * A tournament among the neighbours, whose root is the farthest. An entry is a rounded distance with the neighbour's
   * place in its low bits. Unlike a heap or a sorted list, it is kept up without branches that cannot be guessed.
   */
  private readonly tournament: Int32Array;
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
    this.distances = new Float64Array(places);
    this.placeMask = (1 << (32 - Math.clz32(places - 1))) - 1;
    this.tournament = new Int32Array(2 * (this.placeMask + 1));
    this.places = places;
  }

  reserve(length: number): Int32Array {
    return (this.list = grown(this.list, length));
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
    return this.list[this.first + best];
  }

  /** Puts the neighbours in the one order that depends on nothing but the readings: the nearest first. */
  sort(): void {
    const { list, distances, first } = this;
    const places = Array.from({ length: this.count }, (_, place) => place).sort((a, b) => this.order(a, b));
    list.set(
      places.map((place) => list[first + place]),
      first,
    );
    distances.set(places.map((place) => distances[place]));
  }

  private order(a: number, b: number): number {
    return (
      this.distances[a] - this.distances[b] || this.points.compare(this.list[this.first + a], this.list[this.first + b])
    );
  }

  private allInReach(): boolean {
    const { list, first, count, x, y, reach } = this;
    const { numbers } = this.points;
    for (let i = first; i < first + count; i++) {
      const dx = numbers[list[i] + Point.X] - x;
      const dy = numbers[list[i] + Point.Y] - y;
      if (dx * dx + dy * dy > reach) return false;
    }
    return true;
  }

  /** Moves the candidates within reach to the front, takes them as the neighbours and returns their end. */
  private takeAll(from: number, to: number): number {
    const { list, x, y, reach } = this;
    const { numbers } = this.points;
    const distances = (this.distances = grown(this.distances, to - from));
    let count = 0;
    for (let i = from; i < to; i++) {
      const point = list[i];
      const dx = numbers[point + Point.X] - x;
      const dy = numbers[point + Point.Y] - y;
      const ground = dx * dx + dy * dy;
      if (ground > reach) continue;
      list[i] = list[from + count];
      list[from + count] = point;
      distances[count++] = ground + numbers[point + Point.Lag];
    }
    this.count = count;
    this.worst = Infinity;
    return from + count;
  }

  /** Takes the first k candidates, and lets each of the others replace the farthest if it is nearer. */
  private compete(from: number, to: number): void {
    const { list, distances, tournament, placeMask, x, y } = this;
    const { numbers } = this.points;
    const k = this.places | 0;
    const leaves = placeMask + 1;
    for (let place = 0; place < k; place++) {
      const point = list[from + place];
      const dx = numbers[point + Point.X] - x;
      const dy = numbers[point + Point.Y] - y;
      float[0] = distances[place] = dx * dx + dy * dy + numbers[point + Point.Lag];
      tournament[leaves + place] = (floatBits[0] & ~placeMask) | place;
    }
    for (let node = (leaves + k - 1) >> 1; node > 0; node--)
      tournament[node] = greater(tournament[2 * node], tournament[2 * node + 1]);

    let farthest = tournament[1];
    // Beyond this, a candidate is certainly farther than every neighbour.
    floatBits[0] = (farthest | placeMask) + 1;
    let bar = float[0];
    // The nearest candidate that was under the bar and is no neighbour.
    let loser = 0x7fffffff;
    for (let i = from + k; i < to; i++) {
      const point = list[i];
      const dx = numbers[point + Point.X] - x;
      const dy = numbers[point + Point.Y] - y;
      const distance = dx * dx + dy * dy + numbers[point + Point.Lag];
      if (distance > bar) continue;
      float[0] = distance;
      const place = farthest & placeMask;
      let entry = (floatBits[0] & ~placeMask) | place;
      loser = farthest;
      if (entry >= farthest) continue;
      list[i] = list[from + place];
      list[from + place] = point;
      distances[place] = distance;
      for (let node = leaves + place; node > 1; node >>= 1) {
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
    const { list, distances, first, count, points, x, y } = this;
    const { numbers } = points;
    for (let i = from; i < to; i++) {
      const point = list[i];
      const dx = numbers[point + Point.X] - x;
      const dy = numbers[point + Point.Y] - y;
      const distance = dx * dx + dy * dy + numbers[point + Point.Lag];
      if (distance > this.worst) continue;
      let last = 0;
      for (let place = 1; place < count; place++) if (this.order(place, last) > 0) last = place;
      if ((distance - distances[last] || points.compare(point, list[first + last])) >= 0) continue;
      list[i] = list[first + last];
      list[first + last] = point;
      distances[last] = distance;
    }
  }
}
