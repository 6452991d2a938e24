import { type Buckets, squareColumn, squareRow } from "./buckets.js";
import { EMPTY, mix, mixNumber, Slots } from "./hashing.js";
import { Point, type Points } from "./points.js";
import { ANONYMOUS, grown } from "./rows.js";

/** Keeps, of a sensor's readings in one square, the one nearest in time. Without ids, a position is a sensor. */
export class Repeats {
  private readonly table = new Slots();
  /** The square of the point in each slot. */
  private squares = new Int32Array(0);
  private buckets!: Buckets;
  private centre = NaN;

  constructor(private readonly points: Points) {}

  /** Starts on a bucket with at most `count` points. */
  begin(count: number, buckets: Buckets, centre: number): void {
    this.squares = grown(this.squares, this.table.clearFor(count).mask + 1);
    this.buckets = buckets;
    this.centre = centre;
  }

  /** Thins the points from `from` on. One that beats an earlier point takes its place. */
  drop(from: number): void {
    const { points, squares, buckets, centre } = this;
    const { numbers, times, sensors, end } = points;
    const { slots, shift, mask } = this.table;
    let kept = from;
    for (let point = from; point < end; point += Point.Count) {
      const x = numbers[point + Point.X];
      const y = numbers[point + Point.Y];
      const sensor = sensors[point >> 2];
      const anonymous = sensor === ANONYMOUS;
      const square = anonymous
        ? mixNumber(mixNumber(0, x), y)
        : ((squareRow(buckets, y) << 16) + squareColumn(buckets, x)) | 0;
      let slot = mix(mix(0, square), sensor) >>> shift;
      let rival = slots[slot];
      for (; rival !== EMPTY; rival = slots[(slot = (slot + 1) & mask)]) {
        if (squares[slot] !== square || sensors[rival >> 2] !== sensor) continue;
        if (!anonymous || (numbers[rival + Point.X] === x && numbers[rival + Point.Y] === y)) break;
      }
      if (rival === EMPTY) {
        squares[slot] = square;
        slots[slot] = kept;
        if (kept < point) points.copy(point, kept);
        kept += Point.Count;
      } else {
        const later = Math.abs(times[point >> 2] - centre) - Math.abs(times[rival >> 2] - centre);
        if (later < 0 || (later === 0 && points.compare(point, rival) < 0)) points.copy(point, rival);
      }
    }
    points.end = kept;
  }
}
