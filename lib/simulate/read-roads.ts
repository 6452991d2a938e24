import { readFileSync, statSync } from "node:fs";
import type { GeoJSON, Position } from "geojson";
import { messageOf, SettingError } from "../model/errors.js";
import type { Box } from "../model/grid.js";
import type { Line } from "./network.js";

const MAX_MEGABYTES = 50;

function textOf(path: string): string {
  try {
    const file = statSync(path);
    if (!file.isFile()) throw new Error("it is not a file");
    if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`it is over ${MAX_MEGABYTES} MB`);
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new SettingError("roads", `must be sparse, dense or a GeoJSON file; cannot read "${path}": ${messageOf(error)}`);
  }
}

function linesOf(object: GeoJSON | null): Position[][] {
  switch (object?.type) {
    case "FeatureCollection":
      return object.features.flatMap(linesOf);
    case "Feature":
      return linesOf(object.geometry);
    case "GeometryCollection":
      return object.geometries.flatMap(linesOf);
    case "LineString":
      return [object.coordinates];
    case "MultiLineString":
      return object.coordinates;
    default:
      return [];
  }
}

/** The lines in GeoJSON text, or in the file at a path. Other geometries are left out. Throws a SettingError. */
export function readRoads(textOrPath: string, geographic: boolean): Line[] {
  const text = textOrPath.startsWith("{") ? textOrPath : textOf(textOrPath);
  let lines: Line[];
  try {
    lines = linesOf(JSON.parse(text) as GeoJSON).map((line) => line.map(([x, y]) => [x, y]));
  } catch {
    throw new SettingError("roads", "is not valid GeoJSON");
  }
  const points = lines.flat();
  if (points.length === 0) throw new SettingError("roads", "has no LineString or MultiLineString");
  if (!points.every((point) => point.every(Number.isFinite))) {
    throw new SettingError("roads", "has a position that is not two numbers");
  }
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
