import { InputError } from "../model/errors.js";
import { cellsOf, type Frame, type Raster } from "../model/frame.js";
import type { WriterSettings } from "../settings/writer.js";

/** The same raster and settings must give the same bytes. */
export type Encoder = (raster: Raster, settings: WriterSettings) => Promise<Buffer>;

/** Each file in encoders/ is named as its format, and exports this as `format`. */
export interface Format {
  extension: string;
  mediaType: string;
  /** Whether one file holds a movie. */
  movies?: true;
  /** Whether each file of a movie needs the colour range that they all share. */
  ranged?: true;
  encode: Encoder;
}

/** Loads a format, with its libraries, on first use. */
export function formatOf(name: WriterSettings["format"]): Format {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- import() would first start Node's other loader
  return (require(`./encoders/${name}.js`) as { format: Format }).format;
}

/** The cells of the band that the settings name. */
export function bandOf(frame: Frame, name: string): Float32Array {
  const band = Object.hasOwn(frame.bands, name) ? frame.bands[name] : undefined;
  if (!band) throw new InputError(`the frame has no band "${name}", only ${Object.keys(frame.bands).join(", ")}`);
  return cellsOf(band);
}
