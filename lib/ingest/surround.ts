import type { Box } from "../model/grid.js";
import { type Reading, readingAt, type ReadingBatch } from "../model/reading.js";
import { METRES_PER_DEGREE } from "../model/units.js";

const MARGIN = 0.02;

export interface Surroundings {
  /** Degrees for lon/lat batches, otherwise metres. */
  box: Box;
  /** The readings that lie so far from the rest that the box leaves them out. */
  strays: Reading[];
}

/** A box around readings, all lon/lat or all x/y, that a few far-off ones do not blow up. */
export function surround(batches: ReadingBatch[]): Surroundings {
  const { geographic } = batches[0];
  const [xs, ys] = [joined(batches, "x"), joined(batches, "y")];
  if (geographic) unwrap(xs);
  let box = boxOf(xs, ys);
  const metres = (y: number): [perX: number, perY: number] =>
    geographic ? [METRES_PER_DEGREE * Math.max(0.01, Math.cos((y * Math.PI) / 180)), METRES_PER_DEGREE] : [1, 1];

  const strays: Reading[] = [];
  if (hasGap(xs, box[0], box[2]) || hasGap(ys, box[1], box[3])) {
    const [middleX, middleY] = [median(xs), median(ys)];
    const [perX, perY] = metres(middleY);
    const distances = xs.map((x, at) => Math.hypot((x - middleX) * perX, (ys[at] - middleY) * perY));
    const reach = reachOf(distances);
    const near = (_: number, at: number): boolean => distances[at] <= reach;
    box = boxOf(xs.filter(near), ys.filter(near));
    let at = 0;
    for (const batch of batches) {
      for (let i = 0; i < batch.count; i++) if (distances[at++] > reach) strays.push(readingAt(batch, i));
    }
  }

  const [west, south, east, north] = box;
  const [perX, perY] = metres((south + north) / 2);
  const margin = MARGIN * Math.max((east - west) * perX, (north - south) * perY) || (geographic ? 500 : 1);
  const [dx, dy] = [margin / perX, margin / perY];
  if (!geographic) return { box: [west - dx, south - dy, east + dx, north + dy], strays };
  const turn = 360 * Math.round((west - dx) / 360);
  return { box: [west - dx - turn, Math.max(-90, south - dy), east + dx - turn, Math.min(90, north + dy)], strays };
}

function joined(batches: ReadingBatch[], axis: "x" | "y"): Float64Array {
  const all = new Float64Array(batches.reduce((sum, batch) => sum + batch.count, 0));
  let at = 0;
  for (const batch of batches) {
    all.set(batch[axis], at);
    at += batch.count;
  }
  return all;
}

/** Moves longitudes to within half a turn of their mean direction, so that data across 180° stays together. */
function unwrap(lons: Float64Array): void {
  const [least, most] = rangeOf(lons);
  if (most - least <= 180) return;
  const sum = (part: (radians: number) => number): number =>
    lons.reduce((total, lon) => total + part((lon * Math.PI) / 180), 0);
  const mean = (Math.atan2(sum(Math.sin), sum(Math.cos)) * 180) / Math.PI;
  lons.forEach((lon, at) => (lons[at] = lon + 360 * Math.round((mean - lon) / 360)));
}

function rangeOf(numbers: ArrayLike<number>): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let at = numbers.length - 1; at >= 0; at--) {
    if (numbers[at] < least) least = numbers[at];
    if (numbers[at] > most) most = numbers[at];
  }
  return [least, most];
}

function boxOf(xs: Float64Array, ys: Float64Array): Box {
  const [[west, east], [south, north]] = [rangeOf(xs), rangeOf(ys)];
  return [west, south, east, north];
}

/** Whether a sixteenth of the range is empty. Data that fills its box has no strays, and needs no sorting. */
function hasGap(numbers: Float64Array, least: number, most: number): boolean {
  const scale = 15.999 / (most - least);
  let filled = 0;
  for (let at = numbers.length - 1; at >= 0; at--) filled |= 1 << ((numbers[at] - least) * scale);
  return filled !== 0xffff;
}

function median(numbers: Float64Array): number {
  return numbers.toSorted()[numbers.length >> 1];
}

/**
 * The distance from the middle at which the network ends: the first wide gap with at most a tenth of the places, or
 * one, beyond it. Places count and not readings, so a sensor that reports often has no more say than the others.
 */
function reachOf(distances: Float64Array): number {
  const places = distances.toSorted().filter((distance, at, all) => distance !== all[at - 1]);
  for (let kept = places.length - Math.max(1, Math.floor(places.length / 10)); kept < places.length; kept++) {
    const [inner, outer] = [places[kept - 1], places[kept]];
    const gap = (ratio: number, least: number): boolean => outer > ratio * inner && outer > least;
    if (kept >= 3 ? gap(3, 100_000) || gap(20, 5000) : kept === 2 && gap(20, 1_000_000)) return inner;
  }
  return Infinity;
}
