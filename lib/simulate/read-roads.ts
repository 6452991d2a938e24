import { featuresIn, geometriesIn, type Json, listIn, parseJson, pointOf } from "../geo/shape.js";
import { readTextFile } from "../geo/shape-file.js";
import { InputError, SettingError } from "../model/errors.js";
import type { Box } from "../model/grid.js";
import type { Line } from "./network.js";

function linesOf(geometry: Json): Line[] {
  const lineOf = (positions: unknown): Line => listIn(positions, "a line").map(pointOf);
  if (geometry?.type === "LineString") return [lineOf(geometry.coordinates)];
  return geometry?.type === "MultiLineString" ? listIn(geometry.coordinates, "a line").map(lineOf) : [];
}

/** The lines in GeoJSON text, or in the file at a path. Other geometries are left out. Throws a SettingError. */
export function readRoads(textOrPath: string, geographic: boolean): Line[] {
  let lines: Line[];
  try {
    const root = parseJson(textOrPath.startsWith("{") ? textOrPath : readTextFile(textOrPath)) as Json;
    lines = featuresIn(root).flatMap((feature) => geometriesIn(feature?.geometry as Json).flatMap(linesOf));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new SettingError("roads", `must be sparse, dense or GeoJSON; ${error.message}`);
  }
  const points = lines.flat();
  if (points.length === 0) throw new SettingError("roads", "has no LineString or MultiLineString");
  if (geographic && !points.every(([lon, lat]) => Math.abs(lon) <= 360 && Math.abs(lat) <= 90)) {
    throw new SettingError("roads", "has a position that is not lon,lat in degrees; for metres, set an extent");
  }
  return lines;
}

/** The bounds that hold lines in degrees, going the short way round the Earth. */
export function boundsAround(lines: Line[]): Box {
  const points = lines.flat();
  const [first] = points[0];
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [given, lat] of points) {
    const lon = given + 360 * Math.round((first - given) / 360);
    [west, east] = [Math.min(west, lon), Math.max(east, lon)];
    [south, north] = [Math.min(south, lat), Math.max(north, lat)];
  }
  // A lone straight road has no area without a margin.
  const margin = 1e-4;
  const turn = -360 * Math.round((west - margin) / 360);
  return [west - margin + turn, south - margin, east + margin + turn, north + margin];
}
