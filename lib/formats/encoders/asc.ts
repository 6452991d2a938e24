import { framesOf, type Raster } from "../../model/frame.js";
import { extentOf } from "../../model/grid.js";
import type { WriterSettings } from "../../settings/writer.js";
import { bandOf, type Format } from "../format.js";
import { pacer } from "../pacer.js";

const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** An ESRI ASCII grid. */
export const format: Format = { extension: "asc", mediaType: "text/plain", encode };

async function encode(raster: Raster, { band }: WriterSettings): Promise<Buffer> {
  const [frame] = framesOf(raster);
  const cells = bandOf(frame, band);
  const { columns, rows, cell } = frame.grid;
  const [xllcorner, yllcorner] = extentOf(frame.grid);
  let missing = -9999;
  while (cells.includes(missing)) missing--;
  // Without a decimal point GDAL would read a grid of whole numbers as Int32.
  const noData = missing.toFixed(1);
  const header = { ncols: columns, nrows: rows, xllcorner, yllcorner, cellsize: cell, NODATA_value: noData };
  const lines = Object.entries(header).map(([name, value]) => Buffer.from(`${name} ${value}\n`));

  const pause = pacer();
  const words = new Array<string>(columns);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const value = cells[row * columns + column];
      words[column] = Number.isFinite(value) ? shortText(value) : noData;
    }
    lines.push(Buffer.from(`${words.join(" ")}\n`, "latin1"));
    await pause();
  }
  return Buffer.concat(lines);
}

/** Decimal text, no longer than it must be, that reads back as the same Float32. Nine digits always do. */
function shortText(value: number): string {
  const whole = Math.floor(Math.log10(Math.abs(value))) + 1;
  for (let digits = 6; digits <= 9; digits++) {
    const power = POWERS[digits - whole];
    const rounded = power ? Math.round(value * power) / power : Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}
