import { BUCKET_KEYS, bucketNorth, type Buckets, bucketWest } from "./buckets.js";
import { Piles } from "./piles.js";
import { Sieve } from "./filter.js";
import { Point, Points } from "./points.js";
import { Repeats } from "./repeats.js";
import { Field, grown } from "./rows.js";
import type { Snapshot } from "./snapshot.js";
import { rowsOf, type Subpane, type SubpaneRows } from "./subpane.js";

/** How a query sees a snapshot. */
export interface Viewpoint {
  /** The interpolation centre. */
  centre: number;
  /** Milliseconds per metre. */
  anisotropy: number;
  repeats: "nearest" | "all";
  /** No search will want more neighbours than this. */
  k?: number;
}

/** Offsets in a column's record. The box holds its points. */
export const enum Column {
  West,
  East,
  South,
  North,
  Count,
}

const MAX_TIME_CELLS = 32;
/** Above this many points, the columns are let go between tiles. */
const MAX_CACHED_POINTS = 1 << 18;
export const NONE = -1;

/** A subpane as one query sees it. */
interface Layer extends SubpaneRows {
  /** Its readings count if they are after this time. */
  start: number;
  /** The nearest isotropic time cell that it reaches into. */
  timeCell: number;
}

/**
 * The paper's space-time cuboid, as one thread sees it for one frame. It groups the subpanes into isotropic time
 * cells: stretches of time, outward from the interpolation centre, that weigh as much as a bucket's side. Subpanes know
 * nothing of anisotropy, so queries that differ in it share them. A bucket's column is read when a search needs it.
 */
export class Cuboid {
  buckets!: Buckets;
  /** The first and last column and row of buckets that hold readings. */
  occupied = { left: 0, right: 0, top: 0, bottom: 0 };
  timeCells = 1;
  readonly points = new Points();
  /** For each column, its record and the `timeCells + 1` points at which its time cells start and end. */
  columns = new Float64Array(0);
  cellStarts = new Int32Array(0);
  /** For each bucket, its first run or NONE. */
  readonly firstRun = new Int32Array(BUCKET_KEYS);

  private viewpoint!: Viewpoint;
  private end = NaN;
  private sieve?: Sieve;
  /** Farthest in time first. */
  private layers: Layer[] = [];
  /** For each run: its layer, its first row, its end row, and the bucket's next run, which is no nearer in time. */
  private runs = new Int32Array(0);
  private readonly columnOfBucket = new Int32Array(BUCKET_KEYS);
  private columnCount = 0;
  private readonly repeats = new Repeats(this.points);
  private readonly piles = new Piles(this.points);

  open({ buckets, subpanes, held, start, end, filter }: Snapshot, viewpoint: Viewpoint): void {
    const { centre, anisotropy } = viewpoint;
    const layer = (subpane: Subpane, start: number): Layer => {
      const depth = Math.max(0, subpane.first - centre, centre - subpane.last) / anisotropy;
      const { numbers, sensors, count, runs } = rowsOf(subpane);
      return {
        numbers,
        sensors,
        count,
        runs,
        start,
        timeCell: Math.min(MAX_TIME_CELLS - 1, Math.floor(depth / buckets.side)) | 0,
      };
    };
    this.buckets = buckets;
    this.viewpoint = viewpoint;
    this.end = end;
    this.sieve = filter && new Sieve(filter);
    this.layers = [
      ...subpanes.map((subpane) => layer(subpane, start)),
      ...held.map((subpane) => layer(subpane, -Infinity)),
    ];
    // Among equals too, the nearer are read first: a search then meets its best candidates early.
    this.layers.sort(
      (a, b) =>
        b.timeCell - a.timeCell || Math.abs(b.numbers[Field.Time] - centre) - Math.abs(a.numbers[Field.Time] - centre),
    );
    this.timeCells = (this.layers[0]?.timeCell ?? 0) + 1;
    this.linkRuns();
    this.forgetColumns();
  }

  /** The points in a bucket, on average over those that have been read. */
  get density(): number {
    return (this.points.end / Point.Count + 1) / (this.columnCount + 1);
  }

  /** Bounds the memory of a thread. Points and columns from before are void. */
  trim(): void {
    if (this.points.end > MAX_CACHED_POINTS * Point.Count) this.forgetColumns();
  }

  /** The number of an occupied bucket's column. */
  column(bucket: number): number {
    const column = this.columnOfBucket[bucket];
    return column === NONE ? this.load(bucket) : column;
  }

  private forgetColumns(): void {
    this.columnOfBucket.fill(NONE, 0, this.buckets.rows << 8);
    this.columnCount = this.points.end = 0;
  }

  private linkRuns(): void {
    const firstRun = this.firstRun.fill(NONE, 0, this.buckets.rows << 8);
    const total = this.layers.reduce((sum, { runs }) => sum + runs.length, 0);
    const links = (this.runs = grown(this.runs, 4 * total));
    let [left, right, top, bottom, at] = [255, 0, 255, 0, 0];
    for (let layer = 0; layer < this.layers.length; layer++) {
      const { runs } = this.layers[layer];
      for (let run = 0, from = 0; run < runs.length; run++, at += 4) {
        const bucket = runs[run] >>> 16;
        links[at] = layer;
        links[at + 1] = from;
        links[at + 2] = from = runs[run] & 0xffff;
        links[at + 3] = firstRun[bucket];
        firstRun[bucket] = at;
        left = Math.min(left, bucket & 255);
        right = Math.max(right, bucket & 255);
      }
      top = Math.min(top, runs[0] >>> 24);
      bottom = Math.max(bottom, runs[runs.length - 1] >>> 24);
    }
    this.occupied = { left, right, top, bottom };
  }

  private load(bucket: number): number {
    const { runs, layers, points, repeats, timeCells } = this;
    const column = this.columnCount++;
    const base = column * (timeCells + 1);
    const starts = (this.cellStarts = grown(this.cellStarts, base + timeCells + 1));
    const thinning = this.viewpoint.repeats === "nearest";
    let rows = 0;
    for (let run = this.firstRun[bucket]; run !== NONE; run = runs[run + 3]) rows += runs[run + 2] - runs[run + 1];
    points.reserve(rows);
    if (thinning) repeats.begin(rows, this.buckets, this.viewpoint.centre);
    else this.piles.begin(rows, this.viewpoint.k ?? Infinity, this.buckets);
    let cell = 0;
    for (let run = this.firstRun[bucket]; run !== NONE; run = runs[run + 3]) {
      const layer = layers[runs[run]];
      const from = points.end;
      while (cell <= layer.timeCell) starts[base + cell++] = from;
      this.read(layer, runs[run + 1], runs[run + 2]);
      if (this.sieve) this.sift(this.sieve, from);
      if (thinning) repeats.drop(from);
      else this.piles.drop(from);
    }
    while (cell <= timeCells) starts[base + cell++] = points.end;
    // Later searches need not look at a bucket that the window or the filter has emptied.
    if (points.end === starts[base]) this.firstRun[bucket] = NONE;
    this.measure(bucket, column, starts[base]);
    return (this.columnOfBucket[bucket] = column);
  }

  private read({ numbers: rows, sensors: rowSensors, start }: Layer, from: number, to: number): void {
    const { points, end } = this;
    const { numbers, times, sensors } = points;
    const { centre, anisotropy } = this.viewpoint;
    let point = points.end;
    // Rows are mostly in time order, and the nearest in time should come first.
    const step = rows[(from << 2) + Field.Time] < centre ? -1 : 1;
    for (let row = step > 0 ? from : to - 1, left = to - from; left > 0; left--, row += step) {
      const at = row << 2;
      const time = rows[at + Field.Time];
      if (time <= start || time > end) continue;
      const depth = (time - centre) / anisotropy;
      numbers[point + Point.X] = rows[at + Field.X];
      numbers[point + Point.Y] = rows[at + Field.Y];
      numbers[point + Point.Lag] = depth * depth;
      numbers[point + Point.Value] = rows[at + Field.Value];
      times[point >> 2] = time;
      sensors[point >> 2] = rowSensors[row];
      point += Point.Count;
    }
    points.end = point;
  }

  /** Drops the points from `from` on that do not pass. */
  private sift(sieve: Sieve, from: number): void {
    const { points } = this;
    const { numbers, sensors, end } = points;
    let kept = from;
    for (let point = from; point < end; point += Point.Count) {
      const value = numbers[point + Point.Value];
      if (!sieve.passes(numbers[point + Point.X], numbers[point + Point.Y], value, sensors[point >> 2])) continue;
      points.copy(point, kept);
      kept += Point.Count;
    }
    points.end = kept;
  }

  /** Finds the column's box to a 30th of the bucket, by marking strips: minima and maxima would cost branches. */
  private measure(bucket: number, column: number, from: number): void {
    const { numbers, end } = this.points;
    const strip = this.buckets.side / 30;
    const perStrip = 1 / strip;
    const west = bucketWest(this.buckets, bucket & 255) - strip;
    const north = bucketNorth(this.buckets, bucket >> 8) + strip;
    let across = 0;
    let down = 0;
    for (let point = from; point < end; point += Point.Count) {
      across |= 1 << ((numbers[point + Point.X] - west) * perStrip);
      down |= 1 << ((north - numbers[point + Point.Y]) * perStrip);
    }
    const record = column * Column.Count;
    const columns = (this.columns = grown(this.columns, record + Column.Count));
    // The extra hundredth of a strip covers rounding.
    columns[record + Column.West] = west + strip * (30.99 - Math.clz32(across & -across));
    columns[record + Column.East] = west + strip * (32.01 - Math.clz32(across));
    columns[record + Column.North] = north - strip * (30.99 - Math.clz32(down & -down));
    columns[record + Column.South] = north - strip * (32.01 - Math.clz32(down));
  }
}
