// The package's entry point for programs.
export { type FieldOptions, type QueryOptions, SpatialField } from "./engine/spatial-field.js";
export { readGeoTiff } from "./formats/geotiff/read.js";
export { type RasterFile, writeRaster, type WriterOptions } from "./formats/writer.js";
export { createReader, type Envelope, type Intake, type Reader } from "./ingest/reader.js";
export { InputError, SettingError } from "./model/errors.js";
export { type Bands, cellsOf, type Frame, framesOf, type Movie, type Raster, type SensorDots } from "./model/frame.js";
export type { Box, Grid } from "./model/grid.js";
export type { Position, Reading, ReadingBatch, Reject } from "./model/reading.js";
export { createSimulator, type Simulator } from "./simulate/simulator.js";
export { Field, type Polygons } from "./query/field.js";
export type { Region, Regions } from "./query/regions.js";
export type { Statistics } from "./raster/statistics.js";
