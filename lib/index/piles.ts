import type { Buckets } from "./buckets.js";
import { EMPTY, mixNumber, Slots } from "./hashing.js";
import { Point, type Points } from "./points.js";
import { grown } from "./rows.js";

/** A bucket with no more points than this many times k is not worth thinning. */
const WORTHWHILE = 4;
/** So many points tell whether positions recur. */
const SAMPLE = 8;

/**
 * A fixed station piles its readings on one position. Once k of them are known, one that is farther in time than all of
 * those can be nobody's neighbour. Dropping it changes no result.
 */
export class Piles {
  private readonly table = new Slots();
  /** For the position in each slot: how many points it has, and the greatest lag among its first k. */
  private sizes = new Int32Array(0);
  private bars = new Float64Array(0);
  private k = Infinity;
  private count = 0;
  /** Lags closer than this may round to one distance, and then the tie-break decides. */
  private blur = NaN;
  private state: "undecided" | "thinning" | "off" = "off";

  constructor(private readonly points: Points) {}

  /** Starts on a bucket with at most `count` points. */
  begin(count: number, k: number, { columns, rows, side }: Buckets): void {
    this.blur = 1e-15 * (columns * columns + rows * rows) * side * side;
    this.k = k;
    this.count = count;
    this.state = count > WORTHWHILE * k ? "undecided" : "off";
  }

  /** Thins the points from `from` on. */
  drop(from: number): void {
    if (this.state === "undecided" && this.points.end > from + Point.Count) this.decide(from);
    if (this.state === "thinning") this.thin(from);
  }

  private decide(from: number): void {
    const { numbers, end } = this.points;
    this.state = "off";
    for (let point = from + Point.Count; point < Math.min(end, from + SAMPLE * Point.Count); point += Point.Count) {
      if (numbers[point + Point.X] === numbers[from + Point.X]) this.state = "thinning";
    }
    if (this.state === "off") return;
    const slots = this.table.clearFor(this.count).mask + 1;
    this.sizes = grown(this.sizes, slots);
    this.bars = grown(this.bars, slots);
  }

  private thin(from: number): void {
    const { points, sizes, bars, k, blur } = this;
    const { numbers, end } = points;
    const { slots, shift, mask } = this.table;
    let kept = from;
    for (let point = from; point < end; point += Point.Count) {
      const x = numbers[point + Point.X];
      const y = numbers[point + Point.Y];
      const lag = numbers[point + Point.Lag];
      let slot = mixNumber(mixNumber(0, x), y) >>> shift;
      while (slots[slot] !== EMPTY && (numbers[slots[slot] + Point.X] !== x || numbers[slots[slot] + Point.Y] !== y)) {
        slot = (slot + 1) & mask;
      }
      if (slots[slot] === EMPTY) {
        slots[slot] = kept;
        sizes[slot] = bars[slot] = 0;
      }
      if (sizes[slot]++ < k) bars[slot] = Math.max(bars[slot], lag);
      else if (lag > bars[slot] * (1 + 1e-12) + blur) continue;
      points.copy(point, kept);
      kept += Point.Count;
    }
    points.end = kept;
  }
}
