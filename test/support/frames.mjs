export { writeRaster as write } from "../../dist/lib/formats/writer.js";

export const NOON = Date.parse("2024-05-01T12:00:00Z");

/** A plan of 1 m cells with its south-west corner at the origin. */
export const planGrid = (columns, rows) => ({ crs: "plan", west: 0, north: rows, cell: 1, columns, rows });

/** A band from a list of values, or from a function of a cell's column and row. */
export function bandOn({ columns, rows }, values) {
  const at = Array.isArray(values) ? (i) => values[i] : (i) => values(i % columns, Math.floor(i / columns));
  return Buffer.from(Float32Array.from({ length: columns * rows }, (_, i) => at(i)).buffer);
}

/** A frame of the minute before `end`. */
export function frameOn(grid, values, { end = NOON, bands, ...more } = {}) {
  const header = { grid, time: end, start: end - 60_000, end, readings: 10, settings: { method: "idw", k: 12 } };
  return { kind: "frame", ...header, ...more, bands: { value: bandOn(grid, values), ...bands } };
}

export const movieOf = (frames) => ({ kind: "movie", start: frames[0].start, end: frames.at(-1).end, frames });
