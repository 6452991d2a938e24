import type { Point } from "../geo/projection.js";
import type { Box } from "../model/grid.js";

/** The region of a simulation that names none. */
export const FUKUSHIMA: Box = [140.2, 37.1, 141.1, 37.75];

export const DAIICHI: Point = [141.03, 37.42];

/** A line a little inland of the Pacific coast, from south to north. */
const COAST: Point[] = [
  [140.7, 36.8],
  [140.8, 36.92],
  [140.94, 36.98],
  [140.97, 37.11],
  [140.995, 37.24],
  [141.025, 37.36],
  [141.025, 37.48],
  [141.01, 37.62],
  [140.99, 37.69],
  [140.985, 37.76],
  [140.9, 37.9],
  [140.9, 38.05],
];

/** The longitude west of which there is land. Beyond the line's ends it runs due north and south. */
export function coastAt(lat: number): number {
  const next = COAST.findIndex((point) => point[1] > lat);
  if (next <= 0) return COAST[next === 0 ? 0 : COAST.length - 1][0];
  const [[lon0, lat0], [lon1, lat1]] = [COAST[next - 1], COAST[next]];
  return lon0 + ((lon1 - lon0) * (lat - lat0)) / (lat1 - lat0);
}
