import { projectionOf } from "../../geo/crs.js";
import { InputError } from "../../model/errors.js";
import { framesOf, type Raster } from "../../model/frame.js";
import { type Grid, sameGrid } from "../../model/grid.js";
import { formatTime, SECOND } from "../../model/units.js";
import { Warp } from "../../raster/warp.js";
import type { WriterSettings } from "../../settings/writer.js";
import { bandOf, type Format } from "../format.js";
import { FONT, type Legend, legendOf, svgBar, svgHeading, svgText } from "../legend.js";
import { escapeMarkup } from "../markup.js";
import { pacer } from "../pacer.js";
import { Pages } from "../picture.js";

const LEGEND_WIDTH = 240;

let last: { grid: Grid; pixels?: number; warp: Warp } | undefined;

/**
 * The payloads, as a JSON list, that put a raster on node-red-contrib-web-worldmap. It would stack each overlay on
 * the last, so the first payload takes that one off.
 */
export const format: Format = { extension: "worldmap.json", mediaType: "application/json", movies: true, encode };

async function encode(raster: Raster, settings: WriterSettings): Promise<Buffer> {
  const frames = framesOf(raster);
  const warp = warpFor(frames[0].grid, settings.pixels);
  const legend = legendOf(frames, settings);
  const pages = new Pages(warp.width, warp.height, frames.length);
  const pause = pacer();
  for (const [number, frame] of frames.entries()) {
    await pause();
    const colours = legend.scale.paint(bandOf(frame, settings.band));
    await pause();
    warp.pixels(colours, pages.page(number));
  }
  const [type, image] = frames.length > 1 ? ["webp", await pages.webp(settings)] : ["png", await pages.png()];

  const [west, south, east, north] = warp.bounds;
  // worldmap puts a layer's name into its page as HTML.
  const overlay = escapeMarkup(legend.title || "Spatial Field");
  const map = {
    overlay,
    url: `data:image/${type};base64,${image.toString("base64")}`,
    bounds: [
      [south, west],
      [north, east],
    ],
    opt: { opacity: settings.opacity },
  };
  const times = [...new Set([frames[0].time, frames[frames.length - 1].time])];
  const command = { map, ...(settings.legend && { legend: legendHtml(legend, times) }) };
  return Buffer.from(JSON.stringify([{ command: { hidelayer: overlay } }, { command }]));
}

function warpFor(grid: Grid, pixels?: number): Warp {
  if (last && sameGrid(last.grid, grid) && last.pixels === pixels) return last.warp;
  const projection = projectionOf(grid.crs);
  if (!projection) throw new InputError("a plan has no place on worldmap; give the index bounds or a crs");
  last = { grid, pixels, warp: new Warp(grid, projection, pixels) };
  return last.warp;
}

function legendHtml(legend: Legend, times: number[]): string {
  const bar = svgBar(legend, LEGEND_WIDTH);
  const when = times.map((time) =>
    formatTime(time - (time % SECOND))
      .replace("T", " ")
      .replace("Z", ""),
  );
  return `<svg width="${LEGEND_WIDTH + 24}" height="${bar.height + 62}" ${FONT} style="display:block">
    <rect width="100%" height="100%" rx="4" fill="white"/>
    <g transform="translate(12 23)">${svgHeading(legend, 14, LEGEND_WIDTH)}</g>
    <g transform="translate(12 33)">${bar.svg}${svgText(`${when.join(" – ")} UTC`, 0, bar.height + 17, 11)}</g>
  </svg>`;
}
