import { SettingError } from "../model/errors.js";
import { type Box, extentOf, type Grid, MAX_GRID_SIDE, PLAN } from "../model/grid.js";
import { formatLength } from "../model/units.js";
import { projectionOf } from "./crs.js";
import type { Point, Projection } from "./projection.js";

const EARTH_RADIUS = 6_371_000;
const RADIANS = Math.PI / 180;
const MAX_REGION_SIDE = 5_000_000;
const MAX_SCALE_ERROR = 0.005;

export interface Region {
  bounds?: Box;
  extent?: Box;
  crs?: string;
  cell?: number;
  size: number;
}

/** The grid that covers a region, anchored at its north-west corner. Throws a SettingError. */
export function gridFor({ bounds, extent, crs, cell, size }: Region): Grid {
  if (bounds && extent) throw new SettingError("bounds", "give bounds or extent, not both");
  if (bounds) {
    const box = unwrap(bounds);
    checkSize(box);
    crs ??= localCrs(box);
    const projection = projectionOf(crs);
    if (!projection) throw new SettingError("bounds", "a plan has no degrees; give its extent in metres");
    extent = envelope(box, projection.forward);
    if (!extent.every(Number.isFinite)) throw new SettingError("bounds", `lie outside the area of ${crs}`);
  }
  if (!extent) throw new SettingError("bounds", "set the region: bounds in degrees, or extent in metres");
  crs ??= PLAN;
  projectionOf(crs);

  const [west, south, east, north] = extent;
  const side = cell ?? Math.max(east - west, north - south) / size;
  // Rounding must not add a row or column to an extent of whole cells.
  const cells = (span: number): number => Math.max(1, Math.ceil(span / side - 1e-7));
  const [columns, rows] = [cells(east - west), cells(north - south)];
  if (!(Math.max(columns, rows) <= MAX_GRID_SIDE)) {
    const problem = `${formatLength(side)} gives ${columns} × ${rows} cells; the limit is ${MAX_GRID_SIDE} a side`;
    throw new SettingError("cell", problem);
  }
  return { crs, west, north, cell: side, columns, rows };
}

/** The degrees that hold a grid. Across 180°, east is above 180. */
export function boundsOf(grid: Grid, projection: Projection): Box {
  const extent = extentOf(grid);
  const [middle] = projection.inverse((extent[0] + extent[2]) / 2, (extent[1] + extent[3]) / 2);
  return unwrap(
    envelope(extent, (x, y) => {
      const [lon, lat] = projection.inverse(x, y);
      return [lon + 360 * Math.round((middle - lon) / 360), lat];
    }),
  );
}

/** The same bounds with west in −180..180 and east beyond it. */
function unwrap([west, south, east, north]: Box): Box {
  const turn = west < -180 ? 360 : 0;
  return [west + turn, south, east + turn + (east < west ? 360 : 0), north];
}

/** Metres per degree of longitude where a box is widest. */
function widestDegree([, south, , north]: Box): number {
  return EARTH_RADIUS * RADIANS * Math.cos(Math.max(south, Math.min(north, 0)) * RADIANS);
}

function checkSize(box: Box): void {
  const [west, south, east, north] = box;
  const side = Math.max((east - west) * widestDegree(box), (north - south) * RADIANS * EARTH_RADIUS);
  if (side <= MAX_REGION_SIDE) return;
  const hint = east > 180 ? " (west above east means a region across 180°)" : "";
  throw new SettingError("bounds", `span ${formatLength(side)}${hint}; the limit is ${formatLength(MAX_REGION_SIDE)}`);
}

/** The region's UTM zone, or an equal-area projection about its middle where UTM would distort too much. */
function localCrs(box: Box): string {
  const [west, south, east, north] = box;
  const [lon, lat] = [(west + east) / 2, (south + north) / 2];
  const zone = Math.floor((lon + 180) / 6);
  const meridian = zone * 6 - 177;
  const offset = (Math.max(meridian - west, east - meridian) * widestDegree(box)) / EARTH_RADIUS;
  if (0.9996 * (1 + offset ** 2 / 2) - 1 <= MAX_SCALE_ERROR && south >= -80 && north <= 84) {
    return `EPSG:${(lat >= 0 ? 32601 : 32701) + (zone % 60)}`;
  }
  const [lat0, lon0] = [lat, lon > 180 ? lon - 360 : lon].map((degrees) => Number(degrees.toFixed(2)));
  return `+proj=laea +lat_0=${lat0} +lon_0=${lon0} +x_0=0 +y_0=0 +datum=WGS84 +units=m +no_defs`;
}

/** The box around a box's image. Its edges bend, so they are followed in small steps. */
function envelope([west, south, east, north]: Box, map: (x: number, y: number) => Point): Box {
  const STEPS = 64;
  const points = Array.from({ length: STEPS + 1 }, (_, step) => {
    const [x, y] = [west + ((east - west) * step) / STEPS, south + ((north - south) * step) / STEPS];
    return [map(x, south), map(x, north), map(west, y), map(east, y)];
  }).flat();
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}
