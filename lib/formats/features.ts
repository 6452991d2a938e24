import { continuousInverse, poleIn } from "../geo/bounds.js";
import { projectionOf } from "../geo/crs.js";
import type { Point } from "../geo/projection.js";
import { type Grid, PLAN } from "../model/grid.js";
import { formatTime, METRES_PER_DEGREE } from "../model/units.js";
import { Contours } from "../raster/contours.js";
import type { Line } from "../raster/rings.js";
import { ColourScale } from "../raster/scale.js";
import type { Range } from "../raster/ticks.js";
import type { ColourSettings } from "../settings/colour.js";
import { cutLines, cutPolygons } from "./antimeridian.js";

/** Coordinates are written to this share of a cell, which keeps neighbouring rings apart. */
const PRECISION = 1e-4;
/** GeoJSON is in WGS84 unless it says otherwise, in this older way that GDAL reads. */
const PLAN_CRS = { type: "name", properties: { name: 'LOCAL_CS["plan",UNIT["metre",1]]' } };

export interface FeatureOrder {
  shape: "lines" | "bands";
  grid: Grid;
  cells: Float32Array;
  time: number;
  sensorType?: string;
  settings: ColourSettings;
  range: Range;
}

/** GeoJSON's bytes, with a feature per level or band, or the reason why there can be none. */
export function featureCollection(order: FeatureOrder): Uint8Array | string {
  const { shape, grid, cells, sensorType } = order;
  const placing = placingOf(grid);
  if (!placing) return "the region holds a pole, which GeoJSON's longitudes cannot go around";
  const { place, round } = placing;
  const onEarth = grid.crs !== PLAN;
  const scale = new ColourScale(order.settings, order.range);
  const contours = new Contours(cells, grid.columns, grid.rows);
  const levels = scale.levels();
  const common = { time: formatTime(order.time), sensorType, unit: scale.unit || undefined };
  const feature = (type: string, coordinates: unknown[], properties: object): string[] =>
    coordinates.length === 0
      ? []
      : [
          JSON.stringify({
            type: "Feature",
            properties: { ...properties, ...common },
            geometry: { type, coordinates },
          }),
        ];

  // The colours follow the simplestyle convention, which most GeoJSON viewers draw.
  const lineAt = (level: number): string[] => {
    const lines = contours.lines(level).map(place);
    const properties = { level, stroke: scale.colour(level) };
    return feature("MultiLineString", (onEarth ? cutLines(lines) : lines).map(round), properties);
  };
  const bandFrom = (from: number, i: number): string[] => {
    const to = levels[i] ?? Infinity;
    const polygons = contours.band(from, to).map((rings) => rings.map(place));
    const coordinates = (onEarth ? cutPolygons(polygons) : polygons).map((rings) => rings.map(round));
    const swatch = scale.swatches()[i];
    const fill = swatch?.colour ?? scale.colourAt((scale.position(from) + scale.position(to)) / 2);
    // An open end is infinite, which JSON writes as null.
    const properties = { min: from, max: to, name: swatch?.name, fill, "fill-opacity": 0.75, "stroke-width": 0 };
    return feature("MultiPolygon", coordinates, properties);
  };
  const features = shape === "lines" ? levels.flatMap(lineAt) : [-Infinity, ...levels].flatMap(bandFrom);
  const crs = onEarth ? "" : `"crs":${JSON.stringify(PLAN_CRS)},`;
  return new TextEncoder().encode(`{"type":"FeatureCollection",${crs}"features":[\n${features.join(",\n")}\n]}\n`);
}

/** From cells to degrees that run on past 180, or to a plan's metres; and from those to the digits worth writing. */
function placingOf(grid: Grid): Record<"place" | "round", (line: Line) => Line> | undefined {
  const projection = projectionOf(grid.crs);
  if (projection && poleIn(grid, projection)) return undefined;
  const inverse = projection ? continuousInverse(grid, projection) : (x: number, y: number): Point => [x, y];
  const unit = projection ? METRES_PER_DEGREE : 1;
  const steps = 10 ** Math.max(0, Math.ceil(Math.log10(unit / (grid.cell * PRECISION))));
  const rounded = (value: number): number => Math.round(value * steps) / steps;
  return {
    place: (line) => line.map(([column, row]) => inverse(grid.west + column * grid.cell, grid.north - row * grid.cell)),
    round: (line) => line.map(([x, y]) => [rounded(x), rounded(y)]),
  };
}
