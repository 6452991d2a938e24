import { bucketColumn, bucketRow, type Buckets } from "./buckets.js";
import { Field, type Rows } from "./rows.js";
import type { SharedMemory } from "./shared-memory.js";

export const SUBPANE_CAPACITY = 1 << 15;

/**
 * The smallest unit that holds readings: a sealed stretch of a pane, sorted by bucket, in shared memory. It never
 * changes, so workers read it without locks.
 */
export interface Subpane {
  memory: SharedArrayBuffer;
  count: number;
  /** How many buckets hold readings. */
  runs: number;
  /** The times of the oldest and the newest reading. */
  first: number;
  last: number;
  /** The pane and the snapshots that still need the memory. */
  holders: number;
}

export interface SubpaneRows extends Rows {
  /** For each run of rows in one bucket, `bucket << 16 | end of the run`. */
  runs: Uint32Array;
}

const ROW_BYTES = 8 * Field.Count;

export function rowsOf({ memory, count, runs }: Subpane): SubpaneRows {
  return {
    count,
    numbers: new Float64Array(memory, 0, count * Field.Count),
    sensors: new Int32Array(memory, count * ROW_BYTES, count),
    runs: new Uint32Array(memory, count * (ROW_BYTES + 4), runs),
  };
}

export function release(subpane: Subpane, memory: SharedMemory): void {
  if (--subpane.holders === 0) memory.give(subpane.memory);
}

/** How many of a subpane's readings lie in (start, end]. */
export function countWithin(subpane: Subpane, start: number, end: number): number {
  if (subpane.first > start && subpane.last <= end) return subpane.count;
  const { numbers } = rowsOf(subpane);
  let count = 0;
  for (let at = Field.Time; at < numbers.length; at += Field.Count)
    count += +(numbers[at] > start) & +(numbers[at] <= end);
  return count;
}

const order = new Int32Array(SUBPANE_CAPACITY);
const halfSorted = new Int32Array(SUBPANE_CAPACITY);
const offsets = new Int32Array(257);

/** One pass of a radix sort, by the byte at `shift`. */
function sortByByte(from: Int32Array, to: Int32Array, count: number, shift: number): void {
  offsets.fill(0);
  for (let i = 0; i < count; i++) offsets[((from[i] >>> shift) & 255) + 1]++;
  for (let byte = 1; byte < 256; byte++) offsets[byte] += offsets[byte - 1];
  for (let i = 0; i < count; i++) to[offsets[(from[i] >>> shift) & 255]++] = from[i];
}

/** Leaves `bucket << 16 | row` in `order`, sorted, and returns the number of buckets. */
function sortByBucket({ numbers, count }: Rows, buckets: Buckets): number {
  for (let row = 0, at = 0; row < count; row++, at += Field.Count) {
    order[row] =
      (bucketRow(buckets, numbers[at + Field.Y]) << 24) | (bucketColumn(buckets, numbers[at + Field.X]) << 16) | row;
  }
  sortByByte(order, halfSorted, count, 16);
  sortByByte(halfSorted, order, count, 24);
  let runs = 1;
  for (let i = 1; i < count; i++) runs += +(order[i] >>> 16 !== order[i - 1] >>> 16);
  return runs;
}

/** Takes from 1 to SUBPANE_CAPACITY rows. */
export function seal(rows: Rows, buckets: Buckets, memory: SharedMemory): Subpane {
  const { count, numbers: source, sensors: sourceSensors } = rows;
  const runs = sortByBucket(rows, buckets);
  const subpane = {
    memory: memory.take(count * (ROW_BYTES + 4) + runs * 4),
    count,
    runs,
    first: 0,
    last: 0,
    holders: 1,
  };
  const { numbers, sensors, runs: runEnds } = rowsOf(subpane);
  let [first, last] = [Infinity, -Infinity];
  for (let i = 0, run = -1, previous = -1; i < count; i++) {
    const bucket = order[i] >>> 16;
    const row = order[i] & 0xffff;
    const from = row * Field.Count;
    const to = i * Field.Count;
    const time = source[from + Field.Time];
    numbers[to + Field.X] = source[from + Field.X];
    numbers[to + Field.Y] = source[from + Field.Y];
    numbers[to + Field.Time] = time;
    numbers[to + Field.Value] = source[from + Field.Value];
    sensors[i] = sourceSensors[row];
    if (time < first) first = time;
    if (time > last) last = time;
    run += +(bucket !== previous);
    previous = bucket;
    runEnds[run] = (bucket << 16) | (i + 1);
  }
  return Object.assign(subpane, { first, last });
}
