import { BUCKET_KEYS, type Buckets, squareColumn, squareRow } from "./buckets.js";
import { EMPTY, mix, mixNumber, Slots } from "./hashing.js";
import { ANONYMOUS, Field, grown, RowBuffer } from "./rows.js";
import type { Snapshot } from "./snapshot.js";
import { rowsOf, type SubpaneRows } from "./subpane.js";

/** How a query sees a snapshot. */
export interface Viewpoint {
  /** The interpolation centre. */
  centre: number;
  /** Milliseconds per metre. */
  anisotropy: number;
  repeats: "nearest" | "all";
}

/** Offsets of a point's numbers. Seen from one centre, a reading is a point on the plane with a fixed `Lag`. */
export const enum Point {
  X,
  Y,
  /** (dt / anisotropy)². */
  Lag,
  Value,
  Count,
}

/** Offsets in a column's record. The box is the tightest around its points. */
export const enum Column {
  West,
  East,
  South,
  North,
  LeastLag,
  Count,
}

const MAX_TIME_CELLS = 32;
/** Above this many points, the columns are let go between tiles. */
const MAX_CACHED_POINTS = 1 << 18;
export const NONE = -1;

/**
 * The paper's space-time cuboid, as one thread sees it for one frame. A bucket's column is read from the subpanes
 * when a search first needs it, and cut into isotropic time cells: stretches of time that weigh as much as a bucket's
 * side. Subpanes know nothing of anisotropy, so queries that differ in it share them.
 */
export class Cuboid {
  buckets!: Buckets;
  /** The first and last column and row of buckets that hold readings. */
  occupied = { left: 0, right: 0, top: 0, bottom: 0 };
  timeCells = 1;

  /** A point's number is its offset in `points`. */
  points = new Float64Array(0);
  times = new Float64Array(0);
  sensors = new Int32Array(0);
  /** For each column, its record and the `timeCells + 1` point numbers at which its time cells start and end. */
  columns = new Float64Array(0);
  cellStarts = new Int32Array(0);
  /** For each bucket, its first run or NONE. */
  readonly firstRun = new Int32Array(BUCKET_KEYS);

  private snapshot!: Snapshot;
  private viewpoint!: Viewpoint;
  private subpanes: SubpaneRows[] = [];
  /** For each run: its subpane, first row, end row and the bucket's next run. */
  private runs = new Int32Array(0);
  private readonly columnOfBucket = new Int32Array(BUCKET_KEYS);
  private columnCount = 0;
  private pointCount = 0;
  private readonly gathered = new RowBuffer();
  private scratch = new Int32Array(0);
  private readonly table = new Slots();

  open(snapshot: Snapshot, viewpoint: Viewpoint): void {
    this.snapshot = snapshot;
    this.viewpoint = viewpoint;
    this.buckets = snapshot.buckets;
    this.subpanes = [...snapshot.subpanes, ...snapshot.held].map(rowsOf);
    const depth = Math.max(viewpoint.centre - snapshot.start, snapshot.end - viewpoint.centre) / viewpoint.anisotropy;
    this.timeCells = Math.max(1, Math.min(MAX_TIME_CELLS, Math.ceil(depth / this.buckets.side)));
    this.linkRuns();
    this.forgetColumns();
  }

  /** Bounds the memory of a thread. Point and column numbers from before are void. */
  trim(): void {
    if (this.pointCount > MAX_CACHED_POINTS) this.forgetColumns();
  }

  /** The number of an occupied bucket's column. */
  column(bucket: number): number {
    const column = this.columnOfBucket[bucket];
    return column === NONE ? this.load(bucket) : column;
  }

  /** Orders points that are equally far by their content alone, the later first. */
  compare(a: number, b: number): number {
    const { points, times } = this;
    return (
      times[b / Point.Count] - times[a / Point.Count] ||
      points[a + Point.X] - points[b + Point.X] ||
      points[a + Point.Y] - points[b + Point.Y] ||
      points[a + Point.Value] - points[b + Point.Value]
    );
  }

  private forgetColumns(): void {
    this.columnOfBucket.fill(NONE, 0, this.buckets.rows << 8);
    this.columnCount = this.pointCount = 0;
  }

  private linkRuns(): void {
    const firstRun = this.firstRun.fill(NONE, 0, this.buckets.rows << 8);
    const total = this.subpanes.reduce((sum, { runs }) => sum + runs.length, 0);
    const links = (this.runs = grown(this.runs, 4 * total));
    let [left, right, top, bottom, at] = [255, 0, 255, 0, 0];
    for (let subpane = 0; subpane < this.subpanes.length; subpane++) {
      const { runs } = this.subpanes[subpane];
      for (let run = 0, from = 0; run < runs.length; run++, at += 4) {
        const bucket = runs[run] >>> 16;
        links[at] = subpane;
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
    this.gather(bucket);
    if (this.viewpoint.repeats === "nearest") this.dropRepeats();
    this.cutIntoTimeCells(this.columnCount);
    return (this.columnOfBucket[bucket] = this.columnCount++);
  }

  private gather(bucket: number): void {
    const { gathered, runs, snapshot } = this;
    gathered.count = 0;
    for (let run = this.firstRun[bucket]; run !== NONE; run = runs[run + 3]) {
      const { numbers, sensors } = this.subpanes[runs[run]];
      const start = runs[run] < snapshot.subpanes.length ? snapshot.start : -Infinity;
      const { end } = snapshot;
      for (let row = runs[run + 1], last = runs[run + 2]; row < last; row++) {
        const at = row * Field.Count;
        const time = numbers[at + Field.Time];
        if (time <= start || time > end) continue;
        gathered.push(numbers[at + Field.X], numbers[at + Field.Y], time, numbers[at + Field.Value], sensors[row]);
      }
    }
  }

  /** Keeps, of a sensor's readings in one square, the nearest in time. Without ids, a position is a sensor. */
  private dropRepeats(): void {
    const { gathered, buckets } = this;
    const { numbers, sensors, count } = gathered;
    const { slots, shift, mask } = this.table.clearFor(count);
    const squares = (this.scratch = grown(this.scratch, count));
    const { centre } = this.viewpoint;
    let kept = 0;
    for (let row = 0, at = 0; row < count; row++, at += Field.Count) {
      const x = numbers[at + Field.X];
      const y = numbers[at + Field.Y];
      const time = numbers[at + Field.Time];
      const value = numbers[at + Field.Value];
      const sensor = sensors[row];
      const anonymous = sensor === ANONYMOUS;
      const square = anonymous ? mixNumber(mixNumber(0, x), y) : (squareRow(buckets, y) << 16) + squareColumn(buckets, x);
      let slot = mix(mix(0, square), sensor) >>> shift;
      let target = slots[slot];
      for (; target !== EMPTY; target = slots[(slot = (slot + 1) & mask)]) {
        if (squares[target] !== square || sensors[target] !== sensor) continue;
        if (!anonymous || (numbers[target * Field.Count + Field.X] === x && numbers[target * Field.Count + Field.Y] === y)) break;
      }
      if (target === EMPTY) slots[slot] = target = kept++;
      else {
        const rival = target * Field.Count;
        const rivalTime = numbers[rival + Field.Time];
        const order =
          Math.abs(time - centre) - Math.abs(rivalTime - centre) ||
          rivalTime - time ||
          x - numbers[rival + Field.X] ||
          y - numbers[rival + Field.Y] ||
          value - numbers[rival + Field.Value];
        if (order >= 0) continue;
      }
      const to = target * Field.Count;
      numbers[to + Field.X] = x;
      numbers[to + Field.Y] = y;
      numbers[to + Field.Time] = time;
      numbers[to + Field.Value] = value;
      sensors[target] = sensor;
      squares[target] = square;
    }
    gathered.count = kept;
  }

  private cutIntoTimeCells(column: number): void {
    const { numbers, sensors: gatheredSensors, count } = this.gathered;
    const { timeCells } = this;
    const { centre, anisotropy } = this.viewpoint;
    const total = this.pointCount + count;
    const points = (this.points = grown(this.points, total * Point.Count));
    const times = (this.times = grown(this.times, total));
    const sensors = (this.sensors = grown(this.sensors, total));
    const cells = (this.scratch = grown(this.scratch, count));
    const base = column * (timeCells + 1);
    const starts = (this.cellStarts = grown(this.cellStarts, base + timeCells + 1));

    // A counting sort. Each entry first becomes its cell's end, and then counts down to its start.
    for (let cell = 0; cell <= timeCells; cell++) starts[base + cell] = 0;
    const cellsPerTime = 1 / (anisotropy * this.buckets.side);
    for (let row = 0; row < count; row++) {
      const depth = Math.abs(numbers[row * Field.Count + Field.Time] - centre) * cellsPerTime;
      starts[(cells[row] = base + (depth < timeCells ? depth | 0 : timeCells - 1))] += Point.Count;
    }
    starts[base] += this.pointCount * Point.Count;
    for (let cell = 1; cell <= timeCells; cell++) starts[base + cell] += starts[base + cell - 1];

    let [west, east, south, north, leastLag] = [Infinity, -Infinity, Infinity, -Infinity, Infinity];
    for (let row = 0, at = 0; row < count; row++, at += Field.Count) {
      const point = (starts[cells[row]] -= Point.Count);
      const x = (points[point + Point.X] = numbers[at + Field.X]);
      const y = (points[point + Point.Y] = numbers[at + Field.Y]);
      const time = (times[point >> 2] = numbers[at + Field.Time]);
      const depth = (time - centre) / anisotropy;
      const lag = (points[point + Point.Lag] = depth * depth);
      points[point + Point.Value] = numbers[at + Field.Value];
      sensors[point >> 2] = gatheredSensors[row];
      if (x < west) west = x;
      if (x > east) east = x;
      if (y < south) south = y;
      if (y > north) north = y;
      if (lag < leastLag) leastLag = lag;
    }
    const record = column * Column.Count;
    const columns = (this.columns = grown(this.columns, record + Column.Count));
    columns[record + Column.West] = west;
    columns[record + Column.East] = east;
    columns[record + Column.South] = south;
    columns[record + Column.North] = north;
    columns[record + Column.LeastLag] = leastLag;
    this.pointCount = total;
  }
}
