import sharp, { type Sharp } from "sharp";
import { InputError } from "../model/errors.js";
import { bufferOf, type Frame, framesOf, type Raster } from "../model/frame.js";
import { resampleRow } from "../raster/resize.js";
import type { ColourScale } from "../raster/scale.js";
import type { WriterSettings } from "../settings/writer.js";
import { Figure } from "./figure.js";
import { bandOf } from "./format.js";
import { legendOf } from "./legend.js";
import { pacer } from "./pacer.js";

/** Over all frames of one file. Their RGBA is held at once. */
const MAX_PIXELS = 100_000_000;
/** The least length of a map's longer side that suits the text around it. */
const FIGURE_SIDE = 640;

/** RGBA pictures of one size, one after another. */
export class Pages {
  private readonly pixels: Uint8ClampedArray<ArrayBuffer>;

  constructor(
    readonly width: number,
    readonly height: number,
    readonly count: number,
  ) {
    if (width * height * count > MAX_PIXELS) {
      const limit = `the limit is ${MAX_PIXELS / 1e6} million pixels; lower "pixels"`;
      throw new InputError(`${count} × ${width} × ${height} is too large a picture: ${limit}`);
    }
    this.pixels = new Uint8ClampedArray(width * height * count * 4);
  }

  page(number: number): Uint8ClampedArray<ArrayBuffer> {
    const length = this.width * this.height * 4;
    return this.pixels.subarray(number * length, (number + 1) * length);
  }

  image(): Sharp {
    const { width, height, count } = this;
    const raw = { width, height: height * count, channels: 4 as const, ...(count > 1 && { pageHeight: height }) };
    return sharp(bufferOf(this.pixels), { raw });
  }

  /** The options that make pages an endless animation. */
  timing(fps: number): { loop?: number; delay?: number[] } {
    return this.count > 1 ? { loop: 0, delay: new Array<number>(this.count).fill(Math.round(1000 / fps)) } : {};
  }

  png(): Promise<Buffer> {
    return this.image().png({ compressionLevel: 4 }).toBuffer();
  }

  webp({ quality, fps }: WriterSettings): Promise<Buffer> {
    const options = { quality, lossless: quality === 100, smartSubsample: true, effort: 2 };
    return this.image()
      .webp({ ...options, ...this.timing(fps) })
      .toBuffer();
  }
}

/** A page for each frame. */
export async function draw(raster: Raster, settings: WriterSettings): Promise<Pages> {
  const frames = framesOf(raster);
  const { grid } = frames[0];
  const legend = legendOf(frames, settings);
  const cells = Math.max(grid.columns, grid.rows);
  const side = settings.pixels ?? Math.max(cells, settings.legend ? FIGURE_SIDE : 1);
  const [width, height] = [grid.columns, grid.rows].map((count) => Math.max(1, Math.round((count * side) / cells)));
  const figure = settings.legend && new Figure(legend, frames, { width, height }, Math.max(1, side / FIGURE_SIDE));
  const pages = new Pages(figure ? figure.width : width, figure ? figure.height : height, frames.length);
  const place = { width, height, left: 0, top: 0, ...(figure && figure.map), stride: pages.width };

  const pause = pacer();
  for (const [number, frame] of frames.entries()) {
    const page = pages.page(number);
    if (figure) {
      const sheet = sharp(Buffer.from(figure.svg(number)));
      page.set(await sheet.ensureAlpha().raw().toBuffer());
    }
    await paintMap(frame, settings.band, legend.scale, page, place, pause);
  }
  return pages;
}

/** Paints a frame into a rectangle of a page. Where it has no data, the page stays as it was. */
async function paintMap(
  frame: Frame,
  band: string,
  scale: ColourScale,
  page: Uint8ClampedArray,
  { left, top, width, height, stride }: Record<"left" | "top" | "width" | "height" | "stride", number>,
  pause: () => Promise<void>,
): Promise<void> {
  const cells = bandOf(frame, band);
  const pixels = new Uint32Array(page.buffer, page.byteOffset, page.length / 4);
  const [values, rgba] = [new Float32Array(width), new Uint8ClampedArray(width * 4)];
  const colours = new Uint32Array(rgba.buffer);
  for (let y = 0; y < height; y++) {
    scale.paint(resampleRow(cells, frame.grid, y, height, values), rgba);
    for (let x = 0, at = (top + y) * stride + left; x < width; x++, at++) pixels[at] = colours[x] || pixels[at];
    await pause();
  }
}
