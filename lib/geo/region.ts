import { SettingError } from "../model/errors.js";
import { type Box, type Grid, MAX_GRID_SIDE, PLAN } from "../model/grid.js";
import { formatLength, METRES_PER_DEGREE } from "../model/units.js";
import { envelope, unwrap, widestDegree } from "./bounds.js";
import { projectionOf } from "./crs.js";

const EARTH_RADIUS = 6_371_000;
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

function checkSize(box: Box): void {
  const [west, south, east, north] = box;
  const side = Math.max((east - west) * widestDegree(box), (north - south) * METRES_PER_DEGREE);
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
