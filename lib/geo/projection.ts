import type Proj4 from "proj4";
import { SettingError } from "../model/errors.js";

export type Point = [x: number, y: number];

/** Between WGS84 degrees and a plane in metres. A point that has no image gives NaN or Infinity. */
export interface Projection {
  /** The proj string. */
  definition: string;
  forward(lon: number, lat: number): Point;
  inverse(x: number, y: number): Point;
}

/** Takes a proj string. This file stays free of the EPSG table so that browsers can bundle it. */
export function createProjection(definition: string): Projection {
  if (/\+proj=(longlat|latlong|geocent)|\+units=(?!m\b)|\+to_meter=/.test(definition)) {
    throw new SettingError("crs", "must be in metres; leave it empty to have one chosen for lon/lat readings");
  }
  // proj4 would ignore the axes, and have no image for any point without the grid's file.
  if (/\+axis=(?!enu)/.test(definition)) throw new SettingError("crs", "must have x to the east and y to the north");
  if (/\+nadgrids=[^@]/.test(definition)) throw new SettingError("crs", "cannot use +nadgrids; give +towgs84 instead");
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a plan need not wait for it to load
  const proj4 = require("proj4") as typeof Proj4;
  let converter: Proj4.Converter;
  try {
    converter = proj4(definition);
  } catch {
    throw new SettingError("crs", `proj4 cannot use "${definition}"`);
  }
  const guarded = (convert: (point: Point) => Point) => (a: number, b: number) =>
    Number.isFinite(a + b) ? convert([a, b]) : ([NaN, NaN] as Point);
  return {
    definition,
    forward: guarded((point) => converter.forward(point)),
    inverse: guarded((point) => converter.inverse(point)),
  };
}
