// The package's entry point for programs.
export { type FieldOptions, type QueryOptions, SpatialField } from "./engine/spatial-field.js";
export { InputError, SettingError } from "./model/errors.js";
export { type Bands, cellsOf, type Frame, framesOf, type Movie, type Raster, type SensorDots } from "./model/frame.js";
export type { Box, Grid } from "./model/grid.js";
export type { Position, Reading, ReadingBatch, Reject } from "./model/reading.js";
export { createSimulator, type Simulator } from "./simulate/simulator.js";
