import { resolve } from "node:path";
import { asRaster, framesOf, type Raster } from "../model/frame.js";
import { rangeOf } from "../raster/range.js";
import { checkColours } from "../settings/colour.js";
import { type OptionsOf, parseSettings } from "../settings/declare.js";
import { type WriterSettings, writerSettings } from "../settings/writer.js";
import { keepNewest, replaceFile } from "./folder.js";
import { formatOf } from "./format.js";
import { Series } from "./names.js";

export interface RasterFile {
  name: string;
  bytes: Buffer;
  mediaType: string;
  /** Where it was written, if the writer has a folder. */
  path?: string;
}

/** Turns frames and movies into files. It keeps nothing between them, so the same raster gives the same bytes. */
export class RasterWriter {
  /** Throws a SettingError. */
  constructor(private readonly settings: WriterSettings) {
    checkColours(settings);
  }

  /** One file, or one per frame for a movie in a format without movies. `topic` fills `{topic}` in their names. */
  async write(raster: Raster, topic?: string): Promise<RasterFile[]> {
    const { out, keep, filename } = this.settings;
    const { extension, mediaType, movies, ranged, encode } = formatOf(this.settings.format);
    const frames = framesOf(raster);
    const type = frames[0].sensorType;
    const series = new Series(filename, { type, topic: topic || type }, extension);
    const split = raster.kind === "movie" && !movies;
    let { settings } = this;
    if (split && ranged) {
      const [min, max] = rangeOf(frames, settings, settings.band);
      settings = { ...settings, min, max };
    }

    const files: RasterFile[] = [];
    for (const [number, part] of (split ? frames : [raster]).entries()) {
      const name = series.name(raster.end, split ? number : undefined);
      const bytes = await encode(part, settings);
      files.push({ name, bytes, mediaType, ...(out && { path: await replaceFile(resolve(out), name, bytes) }) });
    }
    if (out && keep) await keepNewest(out, series, files[0].name, keep);
    return files;
  }
}

export type WriterOptions = OptionsOf<typeof writerSettings>;

/** The writer for programs, with settings spelled as in a flow. */
export async function writeRaster(raster: Raster, options: WriterOptions = {}, topic?: string): Promise<RasterFile[]> {
  return new RasterWriter(parseSettings(writerSettings, options)).write(asRaster(raster), topic);
}
