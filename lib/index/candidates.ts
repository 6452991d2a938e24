import { Point, type Points } from "./points.js";
import { grown } from "./rows.js";

/** More than nearly any block has. The pages that are never touched take no memory. */
const ROOM = 1 << 19;

/** Copies of the points that the search is choosing among, as columns. A candidate is named by its row. */
class Candidates {
  count = 0;
  xs = new Float64Array(ROOM);
  ys = new Float64Array(ROOM);
  lags = new Float64Array(ROOM);
  values = new Float64Array(ROOM);
  /** The point that each is a copy of. */
  origins = new Int32Array(ROOM);
  /** Stretches of candidates: a block's, then one of its quarters', and so on. */
  list = new Int32Array(2 * ROOM);
  /** The squared space-time distance of each neighbour. */
  distances = new Float64Array(ROOM);

  /** Copies the points [first, end), lists them from `at` on, and returns the end of that stretch. */
  enter({ numbers }: Points, first: number, end: number, at: number): number {
    const more = (end - first) >> 2;
    if (this.count + more > this.xs.length) this.grow(this.count + more);
    const list = this.reserve(at + more);
    const { xs, ys, lags, values, origins } = candidates;
    let row = this.count;
    for (let point = first; point < end; point += Point.Count, row++) {
      xs[row] = numbers[point + Point.X];
      ys[row] = numbers[point + Point.Y];
      lags[row] = numbers[point + Point.Lag];
      values[row] = numbers[point + Point.Value];
      origins[row] = point;
      list[at++] = row;
    }
    this.count = row;
    return at;
  }

  reserve(length: number): Int32Array {
    if (length > candidates.list.length) candidates.list = grown(candidates.list, length);
    return candidates.list;
  }

  private grow(rows: number): void {
    for (const name of ["xs", "ys", "lags", "values", "distances"] as const) this[name] = grown(this[name], rows);
    this.origins = grown(this.origins, rows);
  }
}

const candidates = new Candidates();

/**
 * A thread has one set, which is valid until its next search. Keep it in a module's constant: while its arrays have
 * not been replaced, the compiler then takes their addresses as fixed, and loops over them run twice as fast.
 */
export function threadCandidates(): Candidates {
  return candidates;
}
