import { type Cuboid, Point } from "./cuboid.js";
import { grown } from "./rows.js";

/**
 * The nearest points to one place, among candidates. The candidates are a stretch of `list`, and the nearest are
 * moved to its front, in order. A search nearby then starts from a list that is nearly right.
 */
export class Neighbours {
  x = NaN;
  y = NaN;
  /** Points farther on the ground than the root of this do not count. */
  reach = Infinity;
  /** Point numbers. The neighbours are the `count` from `first` on. */
  list = new Int32Array(1024);
  first = 0;
  count = 0;
  /** The squared space-time distance of each neighbour. */
  distances: Float64Array;

  /** With an infinite `k`, the paper's Virtual List, every point within reach is a neighbour. */
  constructor(
    readonly cuboid: Cuboid,
    readonly k: number,
  ) {
    this.distances = new Float64Array(Number.isFinite(k) ? k : 0);
  }

  reserve(length: number): Int32Array {
    return (this.list = grown(this.list, length));
  }

  /** Finds the neighbours among the candidates in [from, to). */
  choose(from: number, to: number): void {
    this.first = from;
    this.count = 0;
    if (this.k === Infinity) this.takeAll(from, to);
    else this.offer(from, to);
  }

  /** Lets the candidates in [from, to), which lie behind the neighbours, take their places. */
  offer(from: number, to: number): void {
    const { list, distances, first, x, y, reach, cuboid } = this;
    const { points } = cuboid;
    const k = distances.length;
    let { count } = this;
    let worst = count === k ? distances[k - 1] : Infinity;
    for (let i = from; i < to; i++) {
      const point = list[i];
      const dx = points[point + Point.X] - x;
      const dy = points[point + Point.Y] - y;
      const ground = dx * dx + dy * dy;
      const distance = ground + points[point + Point.Lag];
      if (distance > worst || ground > reach) continue;
      if (count < k) count++;
      else if (distance === worst && cuboid.compare(point, list[first + k - 1]) >= 0) continue;
      let place = count - 1;
      list[i] = list[first + place];
      for (; place > 0; place--) {
        const ahead = distances[place - 1];
        if (ahead < distance) break;
        const other = list[first + place - 1];
        if (ahead === distance && cuboid.compare(other, point) <= 0) break;
        distances[place] = ahead;
        list[first + place] = other;
      }
      distances[place] = distance;
      list[first + place] = point;
      if (count === k) worst = distances[k - 1];
    }
    this.count = count;
  }

  /** Sorting so many by distance would be slow. They keep the candidates' order, but for the nearest, which leads. */
  private takeAll(from: number, to: number): void {
    const list = this.reserve(2 * to - from);
    const distances = (this.distances = grown(this.distances, to - from));
    const { x, y, reach } = this;
    const { points } = this.cuboid;
    let [count, nearest, least] = [0, 0, Infinity];
    for (let i = from; i < to; i++) {
      const point = list[i];
      const dx = points[point + Point.X] - x;
      const dy = points[point + Point.Y] - y;
      const ground = dx * dx + dy * dy;
      if (ground > reach) continue;
      const distance = ground + points[point + Point.Lag];
      if (distance < least) {
        least = distance;
        nearest = count;
      }
      list[to + count] = point;
      distances[count++] = distance;
    }
    this.first = to;
    this.count = count;
    if (nearest === 0) return;
    const point = list[to + nearest];
    list[to + nearest] = list[to];
    list[to] = point;
    distances[nearest] = distances[0];
    distances[0] = least;
  }
}
