import { InputError } from "../model/errors.js";
import { cellsOf, type Frame, type Raster } from "../model/frame.js";
import type { WriterSettings } from "../settings/writer.js";

/** The same raster and settings must give the same bytes. */
export type Encoder = (raster: Raster, settings: WriterSettings) => Promise<Buffer>;

export interface Format {
  extension: string;
  mediaType: string;
  /** Whether one file holds a movie. */
  movies?: true;
  /** Whether each file of a movie needs the colour range that they all share. */
  ranged?: true;
  /** Formats are loaded on first use, with their libraries. */
  load(): Promise<Encoder>;
}

/** The cells of the band that the settings name. */
export function bandOf(frame: Frame, name: string): Float32Array {
  const band = Object.hasOwn(frame.bands, name) ? frame.bands[name] : undefined;
  if (!band) throw new InputError(`the frame has no band "${name}", only ${Object.keys(frame.bands).join(", ")}`);
  return cellsOf(band);
}
