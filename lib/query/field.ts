import { bandOf } from "../formats/format.js";
import { cellsWithin } from "../geo/area.js";
import { projectionOf } from "../geo/crs.js";
import { placeShape } from "../geo/placement.js";
import type { Projection } from "../geo/projection.js";
import { readShape } from "../geo/shape.js";
import { InputError } from "../model/errors.js";
import { asRaster, type Bands, bufferOf, type Frame, framesOf, type Raster } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import type { Position } from "../model/reading.js";
import { combineCells } from "../raster/algebra.js";
import { SAMPLERS, type Sampling } from "../raster/sample.js";
import { type Statistics, statisticsOf } from "../raster/statistics.js";
import { algebraSettings } from "../settings/algebra.js";
import { type OptionsOf, parseSetting, parseSettings } from "../settings/declare.js";
import { statisticsSettings } from "../settings/zones.js";
import { algebraOrder, resultFrame } from "./algebra.js";
import { parseFormula } from "./formula.js";
import { rasterIn } from "./inflow.js";
import { type Regions, regionsBeyond } from "./regions.js";
import { orNull } from "./stream-query.js";

/** GeoJSON that holds polygons, or its text. */
export type Polygons = object | string;

/** A phenomenon at one instant, to be asked questions. It never changes. Its methods work on the calling thread. */
export class Field {
  /** Plain data, to send on as `msg.payload`. */
  readonly frame: Frame;
  private projection?: Projection;

  /** Of a movie, the last frame. */
  constructor(raster: Raster) {
    this.frame = framesOf(asRaster(raster)).at(-1) as Frame;
  }

  /** A field for each frame of a frame, a movie or a stored GeoTIFF's bytes, oldest first. */
  static async read(source: Raster | Uint8Array): Promise<Field[]> {
    return framesOf(await rasterIn(source)).map((frame) => new Field(frame));
  }

  /** An expression over fields by name, whatever their times. */
  static combine(
    expression: string,
    fields: Record<string, Field | Raster>,
    options: Pick<OptionsOf<typeof algebraSettings>, "result" | "grid" | "sampling"> = {},
  ): Field {
    const settings = parseSettings(algebraSettings, { ...options, expression });
    const formula = parseFormula(expression, settings.grid);
    if (formula.operands.some(({ previous }) => previous))
      throw new InputError("give the earlier frame a name of its own");
    const moments = formula.fields.map((name) => {
      if (!Object.hasOwn(fields, name))
        throw new InputError(`the expression names "${name}", which is not among the fields`);
      const field = fields[name];
      return { frame: (field instanceof Field ? field : new Field(field)).frame };
    });
    const order = algebraOrder(formula, moments, settings);
    return new Field(resultFrame(moments, order, combineCells(order), settings));
  }

  get grid(): Grid {
    return this.frame.grid;
  }

  /** The instant that it shows, in milliseconds since the Unix epoch. */
  get time(): number {
    return this.frame.time;
  }

  /** A band's cells, north row first, with NaN for no data. They are shared, so do not change them. */
  cells(band = "value"): Float32Array {
    return bandOf(this.frame, band);
  }

  /** Null where there is no data. */
  valueAt(position: Position, { band, sampling }: { band?: string; sampling?: Sampling } = {}): number | null {
    const sample = SAMPLERS[parseSetting("sampling", algebraSettings.sampling, sampling ?? "cell") as Sampling];
    const { lon, lat, x, y } = { ...position } as Record<string, number>;
    if (!(lon === undefined ? [x, y] : [lon, lat]).every(Number.isFinite)) {
      throw new InputError("a position is { lon, lat } or { x, y }, as numbers");
    }
    if (lon === undefined) return orNull(sample(this.grid, this.cells(band), x, y));
    this.projection ??= projectionOf(this.grid.crs);
    if (!this.projection) throw new InputError("the grid is a plan, so a position needs x and y");
    return orNull(sample(this.grid, this.cells(band), ...this.projection.forward(lon, lat)));
  }

  /** The same field on the same grid, with no data outside some polygons. */
  clip(polygons: Polygons): Field {
    const { grid, frame } = this;
    const inside = cellsWithin(placeShape(readShape(polygons), grid), grid, { ...grid, column: 0, row: 0 });
    const bands = Object.keys(frame.bands).map((name) => [
      name,
      bufferOf(this.cells(name).map((value, i) => (inside[i] ? value : NaN))),
    ]);
    return new Field({ ...frame, bands: Object.fromEntries(bands) as Bands });
  }

  /** Of the whole field, or of the cells `within` some polygons. */
  statistics({ within, ...options }: OptionsOf<typeof statisticsSettings> & { within?: Polygons } = {}): Statistics {
    const settings = parseSettings(statisticsSettings, options);
    const area = within === undefined ? undefined : placeShape(readShape(within), this.grid);
    return statisticsOf(this.grid, this.cells(settings.band), area, settings);
  }

  /** The regions above a threshold, as GeoJSON. */
  above(threshold: number): Regions {
    return this.regions(threshold, "above");
  }

  below(threshold: number): Regions {
    return this.regions(threshold, "below");
  }

  private regions(threshold: number, direction: "above" | "below"): Regions {
    if (!Number.isFinite(threshold)) throw new InputError("the threshold must be a number");
    const features = regionsBeyond({ grid: this.grid, cells: this.cells(), threshold, direction });
    return { type: "FeatureCollection", features };
  }
}
