import { type Box, cellAt, extentOf, type Grid } from "../model/grid.js";
import { METRES_PER_DEGREE } from "../model/units.js";
import type { Point, Projection } from "./projection.js";

/** The latitude of the pole that lies in a grid, if one does. */
export function poleIn(grid: Grid, projection: Projection): number | undefined {
  return [-90, 90].find((pole) => cellAt(grid, ...projection.forward(0, pole)) >= 0);
}

/** A grid's inverse projection without a jump at 180°: on a grid across it, longitudes run on past +180. */
export function continuousInverse(grid: Grid, projection: Projection): (x: number, y: number) => Point {
  const [west, south, east, north] = extentOf(grid);
  const [centre] = projection.inverse((west + east) / 2, (south + north) / 2);
  const wraps = centre < 0 && [south, north].some((y) => projection.inverse(west, y)[0] - centre > 180);
  const middle = wraps ? centre + 360 : centre;
  return (x, y) => {
    const [lon, lat] = projection.inverse(x, y);
    return [lon + 360 * Math.round((middle - lon) / 360), lat];
  };
}

/** The degrees that hold a grid. Across 180°, east is above 180. */
export function boundsOf(grid: Grid, projection: Projection): Box {
  const [west, south, east, north] = envelope(extentOf(grid), continuousInverse(grid, projection));
  const pole = poleIn(grid, projection);
  return pole === undefined
    ? unwrap([west, south, east, north])
    : [-180, Math.min(south, pole), 180, Math.max(north, pole)];
}

/** The same bounds with west in −180..180 and east beyond it. */
export function unwrap([west, south, east, north]: Box): Box {
  const turn = west < -180 ? 360 : 0;
  return [west + turn, south, east + turn + (east < west ? 360 : 0), north];
}

/** Metres per degree of longitude where bounds are widest. */
export function widestDegree([, south, , north]: Box): number {
  return METRES_PER_DEGREE * Math.cos((Math.max(south, Math.min(north, 0)) * Math.PI) / 180);
}

/** The box around a box's image. Its edges bend, so they are followed in small steps. */
export function envelope([west, south, east, north]: Box, map: (x: number, y: number) => Point): Box {
  const STEPS = 64;
  const points = Array.from({ length: STEPS + 1 }, (_, step) => {
    const [x, y] = [west + ((east - west) * step) / STEPS, south + ((north - south) * step) / STEPS];
    return [map(x, south), map(x, north), map(west, y), map(east, y)];
  }).flat();
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
