import { EMPTY, mix, mixNumber, Slots } from "../index/hashing.js";
import { Point, Points } from "../index/points.js";
import { forEachReading, type Snapshot } from "../index/snapshot.js";

/** All the readings of some snapshots. Reading `i` is the point `i << 2`. */
export function readingsOf(snapshots: readonly Snapshot[]): Points {
  const points = new Points();
  points.reserve(snapshots.reduce((sum, { count }) => sum + count, 0));
  const { numbers, times, sensors } = points;
  for (const snapshot of snapshots) {
    forEachReading(snapshot, (x, y, time, value, sensor) => {
      const point = points.end;
      numbers[point + Point.X] = x;
      numbers[point + Point.Y] = y;
      numbers[point + Point.Value] = value;
      times[point >> 2] = time;
      sensors[point >> 2] = sensor;
      points.end += Point.Count;
    });
  }
  return points;
}

/** A copy of the readings that pass a test. */
export function filtered(all: Points, test: (reading: number) => boolean): Points {
  const points = new Points();
  points.reserve(all.end >> 2);
  points.numbers.set(all.numbers.subarray(0, all.end));
  points.times.set(all.times.subarray(0, all.end >> 2));
  points.sensors.set(all.sensors.subarray(0, all.end >> 2));
  for (let point = 0; point < all.end; point += Point.Count) {
    if (!test(point >> 2)) continue;
    points.copy(point, points.end);
    points.end += Point.Count;
  }
  return points;
}

export function hashOfPlace({ numbers }: Points, reading: number, seed = 0): number {
  return mixNumber(mixNumber(seed, numbers[(reading << 2) + Point.X]), numbers[(reading << 2) + Point.Y]);
}

/** 52 bits from a reading's place and time. They know it again in the next window, and order a fair sample. */
export function fingerprint(points: Points, reading: number): number {
  const hash = (seed: number): number =>
    mix(mixNumber(hashOfPlace(points, reading, seed), points.times[reading]), 0) >>> 6;
  return hash(1) * 2 ** 26 + hash(0x2545f491);
}

/**
 * About `most` of the readings, or all if they are fewer, in an order that depends only on their content. Values play
 * no part in who is drawn, and a reading that is drawn from one window is likely to be drawn from the next.
 */
export function sampleOf(points: Points, most: number): number[] {
  const count = points.end >> 2;
  const limit = (most / count) * 2 ** 52;
  const sample: number[] = [];
  for (let i = 0; i < count; i++) if (count <= most || fingerprint(points, i) < limit) sample.push(i);
  return sample.sort((a, b) => points.compare(a << 2, b << 2));
}

/** Readings divided into classes, which are numbered from 0. */
export interface Partition {
  classOf: Int32Array;
  count: number;
}

/** Divides readings into classes of those that are `alike`. Such readings have the same hash. */
export function partition(
  readings: number,
  hashOf: (reading: number) => number,
  alike: (a: number, b: number) => boolean,
): Partition {
  const { slots, shift, mask } = new Slots().clearFor(readings);
  const classOf = new Int32Array(readings);
  let count = 0;
  for (let reading = 0; reading < readings; reading++) {
    let slot = mix(hashOf(reading), 0) >>> shift;
    while (slots[slot] !== EMPTY && !alike(slots[slot], reading)) slot = (slot + 1) & mask;
    classOf[reading] = slots[slot] === EMPTY ? count++ : classOf[slots[slot]];
    slots[slot] = reading;
  }
  return { classOf, count };
}

/** The readings of class `c` are members[starts[c], starts[c + 1]), newest first. */
export interface Members {
  members: Int32Array;
  starts: Int32Array;
}

export function membersOf({ classOf, count }: Partition, points: Points): Members {
  const starts = new Int32Array(count + 1);
  for (const c of classOf) starts[c + 1]++;
  for (let c = 0; c < count; c++) starts[c + 1] += starts[c];
  const ends = starts.slice(1);
  const members = new Int32Array(classOf.length);
  classOf.forEach((c, reading) => (members[--ends[c]] = reading));
  const byContent = (a: number, b: number): number => points.compare(a << 2, b << 2);
  for (let c = 0; c < count; c++) {
    let sorted = starts[c] + 1;
    while (sorted < starts[c + 1] && byContent(members[sorted - 1], members[sorted]) <= 0) sorted++;
    if (sorted < starts[c + 1]) members.subarray(starts[c], starts[c + 1]).sort(byContent);
  }
  return { members, starts };
}

/** The number below which a share of the numbers lie; NaN if there are none. */
export function quantile(numbers: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(numbers).sort();
  const at = share * (sorted.length - 1);
  const below = sorted[Math.floor(at)];
  return below + (sorted[Math.ceil(at)] - below) * (at - Math.floor(at));
}
