// The package's entry point for programs.
export type { Report } from "./engine/quality/audit.js";
export type { Suspect } from "./engine/quality/suspects.js";
export { TextError } from "./expression/tree.js";
export { readGeoTiff } from "./formats/geotiff/read.js";
export { type RasterFile, writeRaster, type WriterOptions } from "./formats/writer.js";
export { createReader, type Envelope, type Intake, type Reader } from "./ingest/reader.js";
export { InputError, SettingError } from "./model/errors.js";
export { type Bands, cellsOf, type Frame, framesOf, type Movie, type Raster, type SensorDots } from "./model/frame.js";
export type { Box, Grid } from "./model/grid.js";
export type { Position, Reading, ReadingBatch, Reject } from "./model/reading.js";
export { Field, type Polygons } from "./query/field.js";
export type { Probe, RouteSummary } from "./query/probe.js";
export type { Region, Regions } from "./query/regions.js";
export {
  type FieldOptions,
  type Probed,
  type ProbeOptions,
  type QueryOptions,
  type RasterOptions,
  SpatialField,
  type ValidateOptions,
} from "./query/spatial-field.js";
export type { Aggregates, Answer } from "./query/stream-query.js";
export type { Statistics } from "./raster/statistics.js";
export { createSimulator, type Simulator } from "./simulate/simulator.js";
