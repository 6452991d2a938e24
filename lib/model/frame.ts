import { InputError } from "./errors.js";
import { type Grid, sameGrid, type TileArea } from "./grid.js";

/** The farthest that a Date reaches. */
const MAX_DATE = 8.64e15;

/**
 * Little-endian Float32 cells by band name, north row first; NaN is no data. They are Buffers because Node-RED
 * shares a Buffer between the copies of a message, so nobody may change one.
 */
export type Bands = { value: Buffer } & Partial<Record<string, Buffer>>;

/** Each sensor's reading nearest in time to the interpolation centre, for drawing. */
export interface SensorDots {
  /** Little-endian Float64 rows of x, y, time and value, in the grid's CRS. */
  rows: Buffer;
  /** One per row; empty for a sensor without an id. */
  ids: string[];
  /** How many sensors there are. Only a sample of a large network gets dots. */
  total: number;
  /** The rows of the sensors that a check found suspect. Each of those has a dot, sampled or not. */
  flagged?: number[];
}

/** All that a frame says besides its cells. Times are milliseconds since the Unix epoch. */
export interface FrameHeader {
  grid: Grid;
  /** The interpolation centre: the instant that the frame shows. */
  time: number;
  /** The frame was made from the readings in (start, end]. */
  start: number;
  end: number;
  readings: number;
  sensorType?: string;
  /** On the live clock, the milliseconds until the next frame is due. */
  refresh?: number;
  /** The method and its settings as used, spelled as a user would set them. */
  settings: Record<string, string | number>;
  sensors?: SensorDots;
  /** The cross-validation error of the frame's method, in the values' unit, over `n` readings. */
  validation?: { rmse: number; n: number };
}

export interface Frame extends FrameHeader {
  kind: "frame";
  bands: Bands;
}

export interface Movie {
  kind: "movie";
  start: number;
  end: number;
  /** Oldest first. */
  frames: Frame[];
}

/** The result of one window. */
export type Raster = Frame | Movie;

/** A part of one frame of a window's result. */
export interface Tile extends TileArea {
  kind: "tile";
  header: FrameHeader;
  /** Which of the window's frames the tile belongs to. */
  frame: number;
  bands: Bands;
  /** The tile's place among those of its window, as in Node-RED's `msg.parts`. */
  parts: { id: string; index: number; count: number };
}

/** A view of a band's cells. */
export function cellsOf(band: Uint8Array): Float32Array {
  const aligned = band.byteOffset % 4 === 0 ? band : new Uint8Array(band);
  return new Float32Array(aligned.buffer, aligned.byteOffset, band.byteLength / 4);
}

/** A Buffer over the same memory. */
export function bufferOf(numbers: ArrayBufferView): Buffer {
  return Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

export function framesOf(raster: Raster): Frame[] {
  return raster.kind === "movie" ? raster.frames : [raster];
}

/** Checks that a message's payload is a frame or a movie. */
export function asRaster(payload: unknown): Raster {
  const { kind, frames } = (payload ?? {}) as { kind?: unknown; frames?: unknown };
  if (kind === "tile") throw new InputError("got a tile: put a grid union between the interpolator and this node");
  const all: unknown = kind === "movie" ? frames : [payload];
  if (!Array.isArray(all) || all.length === 0 || !all.every(isFrame)) {
    throw new InputError("msg.payload is not a frame or a movie from a grid union");
  }
  const raster = payload as Raster;
  const times = [raster.start, raster.end, ...framesOf(raster).flatMap(({ time, start, end }) => [time, start, end])];
  if (!times.every((time) => typeof time === "number" && Math.abs(time) <= MAX_DATE)) {
    throw new InputError(`the ${kind}'s time, start and end must be milliseconds since 1970`);
  }
  if (!framesOf(raster).every(({ grid }, _, [first]) => sameGrid(grid, first.grid))) {
    throw new InputError("the movie's frames are not all on one grid");
  }
  return raster;
}

function isFrame(frame: Partial<Frame> | null | undefined): boolean {
  if (frame?.kind !== "frame" || !frame.grid || !frame.bands?.value) return false;
  const { crs, west, north, cell, columns, rows } = frame.grid;
  if (typeof crs !== "string" || ![west, north, cell].every(Number.isFinite) || cell <= 0) return false;
  const bytes = columns * rows * 4;
  return Object.values(frame.bands).every((band) => band instanceof Uint8Array && band.byteLength === bytes);
}
