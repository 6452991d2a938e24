import { cutPolygons } from "../formats/antimeridian.js";
import { areaOf, signedArea } from "../geo/area.js";
import { continuousInverse } from "../geo/bounds.js";
import { projectionOf } from "../geo/crs.js";
import type { Point } from "../geo/projection.js";
import { centreX, centreY, type Grid } from "../model/grid.js";
import type { Position } from "../model/reading.js";
import { Contours } from "../raster/contours.js";
import type { Polygon } from "../raster/rings.js";
import { forEachSpan } from "../raster/statistics.js";

/** A rough field has thousands of specks. The largest regions are kept. */
const MAX_REGIONS = 1000;

export interface Region {
  type: "Feature";
  properties: {
    /** Square metres. */
    area: number;
    /** The value farthest beyond the threshold, and where it is. */
    peak: number;
    peakAt: Position;
    threshold: number;
  };
  geometry: { type: "MultiPolygon"; coordinates: Polygon[] };
}

/** GeoJSON in WGS84, or in a plan's metres. */
export interface Regions {
  type: "FeatureCollection";
  /** Largest first. */
  features: Region[];
}

export interface RegionOrder {
  grid: Grid;
  cells: Float32Array;
  threshold: number;
  direction: "above" | "below";
}

/** Each connected region beyond a threshold. Their edges are contours, between the cells' centres. */
export function regionsBeyond({ grid, cells: given, threshold, direction }: RegionOrder): Region[] {
  const sign = direction === "above" ? 1 : -1;
  const cells = sign > 0 ? given : given.map((value) => -value);
  const projection = projectionOf(grid.crs);
  const inverse = projection && continuousInverse(grid, projection);
  const onPlane = ([column, row]: Point): Point => [grid.west + column * grid.cell, grid.north - row * grid.cell];

  const regionOf = ({ rings, area }: { rings: Polygon; area: number }): Region => {
    let peak = -1;

    forEachSpan(grid, areaOf([rings]), (from, to) => {
      for (let cell = from; cell < to; cell++) if (peak < 0 || cells[cell] > cells[peak]) peak = cell;
    });
    // Where the data end, the edge runs through the centres of the last cells.
    for (const [x, y] of rings.flat()) {
      const [column, row] = [(x - grid.west) / grid.cell - 0.5, (grid.north - y) / grid.cell - 0.5];
      const cell = Math.round(row) * grid.columns + Math.round(column);
      const onCentre = Math.abs(column - Math.round(column)) + Math.abs(row - Math.round(row)) < 1e-4;
      if (onCentre && !(cells[cell] <= cells[peak])) peak = cell;
    }
    const [x, y] = [centreX(grid, peak % grid.columns), centreY(grid, Math.floor(peak / grid.columns))];
    const [lon, lat] = projection?.inverse(x, y) ?? [];
    const peakAt = lon === undefined || lat === undefined ? { x, y } : { lon, lat };
    const coordinates = inverse ? cutPolygons([rings.map((ring) => ring.map(([x, y]) => inverse(x, y)))]) : [rings];
    return {
      type: "Feature",
      properties: { area, peak: given[peak], peakAt, threshold },
      geometry: { type: "MultiPolygon", coordinates },
    };
  };
  return new Contours(cells, grid.columns, grid.rows)
    .band(sign * threshold, Infinity)
    .map((polygon) => polygon.map((ring) => ring.map(onPlane)))
    .map((rings) => ({ rings, area: rings.reduce((sum, ring) => sum + signedArea(ring), 0) }))
    .sort((a, b) => b.area - a.area)
    .slice(0, MAX_REGIONS)
    .map(regionOf);
}
