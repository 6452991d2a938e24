import { type Box, centreX, centreY, type Grid, type TileArea } from "../model/grid.js";
import type { Point } from "./projection.js";

/**
 * The union of polygons on a grid's plane, as plain data. Outer rings run one way and holes the other, so a point is
 * inside where the rings' windings around it do not cancel. The edges are filed by horizontal strips, so a test looks
 * at a few of them.
 */
export interface Area {
  box: Box;
  /** x, y, x, y, … An edge is named by the offset of its first corner. */
  corners: Float64Array;
  /** The edges that reach into strip `i` are `edges[starts[i], starts[i + 1])`. */
  starts: Int32Array;
  edges: Int32Array;
}

/** Takes polygons that are each an outer ring and then its holes. */
export function areaOf(polygons: Point[][][]): Area {
  const rings = polygons.flatMap((rings) =>
    rings.map((ring, i) => (signedArea(ring) > 0 === (i === 0) ? ring : ring.toReversed())),
  );
  const corners = new Float64Array(rings.reduce((sum, ring) => sum + 2 * ring.length + 2, 0));
  const sloping: number[] = [];
  let [west, south, east, north, climb, at] = [Infinity, Infinity, -Infinity, -Infinity, 0, 0];
  for (const ring of rings) {
    for (let i = 0; i <= ring.length; i++, at += 2) {
      const x = (corners[at] = ring[i % ring.length][0]);
      const y = (corners[at + 1] = ring[i % ring.length][1]);
      west = Math.min(west, x);
      east = Math.max(east, x);
      south = Math.min(south, y);
      north = Math.max(north, y);
      if (i === 0 || y === corners[at - 1]) continue;
      sloping.push(at - 2);
      climb += Math.abs(y - corners[at - 1]);
    }
  }
  // As many strips as file an edge three times, on average.
  const starts = new Int32Array((Math.ceil((2 * sloping.length * (north - south)) / climb) || 1) + 1);
  const area: Area = { box: [west, south, east, north], corners, starts, edges: new Int32Array(0) };
  const file = (visit: (strip: number, edge: number) => void): void => {
    for (const edge of sloping) {
      const from = stripOf(area, corners[edge + 1]);
      const to = stripOf(area, corners[edge + 3]);
      for (let strip = Math.min(from, to); strip <= Math.max(from, to); strip++) visit(strip, edge);
    }
  };
  file((strip) => starts[strip]++);
  for (let strip = 1; strip < starts.length; strip++) starts[strip] += starts[strip - 1];
  area.edges = new Int32Array(starts[starts.length - 1]);
  file((strip, edge) => (area.edges[--starts[strip]] = edge));
  return area;
}

/** A point on an area's west or north edge is inside, so areas that touch share no point. */
export function contains(area: Area, x: number, y: number): boolean {
  const { box, corners, starts, edges } = area;
  if (!(x >= box[0] && x < box[2] && y > box[1] && y <= box[3])) return false;
  const strip = stripOf(area, y);
  let winding = 0;
  for (let i = starts[strip]; i < starts[strip + 1]; i++) {
    const rise = riseOf(corners, edges[i], y);
    if (rise !== 0 && crossing(corners, edges[i], rise, y) <= x) winding += rise;
  }
  return winding !== 0;
}

/** Visits each run of cells in a row whose centres the area contains, from column `from` to before `to`. */
export function forEachRun(
  area: Area,
  grid: Grid,
  tile: TileArea,
  visit: (row: number, from: number, to: number) => void,
): void {
  const { box, corners, starts, edges } = area;
  const first = Math.max(tile.row, Math.floor((grid.north - box[3]) / grid.cell));
  const end = Math.min(tile.row + tile.rows, Math.ceil((grid.north - box[1]) / grid.cell));
  for (let row = first; row < end; row++) {
    const y = centreY(grid, row);
    const strip = stripOf(area, y);
    // Twice the column at which the winding changes, plus 1 if it rises.
    const changes: number[] = [];
    for (let i = starts[strip]; i < starts[strip + 1]; i++) {
      const rise = riseOf(corners, edges[i], y);
      if (rise === 0) continue;
      const x = crossing(corners, edges[i], rise, y);
      const column = Math.floor((x - grid.west) / grid.cell);
      const next = (centreX(grid, column) < x ? column + 1 : column) - tile.column;
      changes.push(2 * Math.max(0, Math.min(tile.columns, next)) + +(rise > 0));
    }
    let [winding, from] = [0, 0];
    for (const change of changes.sort((a, b) => a - b)) {
      const to = Math.floor(change / 2);
      if (winding !== 0 && from < to) visit(row, tile.column + from, tile.column + to);
      winding += change % 2 ? 1 : -1;
      from = to;
    }
  }
}

/** For each of a tile's cells, 1 if the area contains its centre. */
export function cellsWithin(area: Area, grid: Grid, tile: TileArea): Uint8Array {
  const cells = new Uint8Array(tile.columns * tile.rows);
  forEachRun(area, grid, tile, (row, from, to) => {
    const start = (row - tile.row) * tile.columns - tile.column;
    cells.fill(1, start + from, start + to);
  });
  return cells;
}

/** Positive for a ring that runs anticlockwise when y points up. Its last corner need not repeat its first. */
export function signedArea(ring: Point[]): number {
  const [x, y] = ring[0];
  let sum = 0;
  for (let i = 2; i < ring.length; i++) {
    sum += (ring[i - 1][0] - x) * (ring[i][1] - y) - (ring[i][0] - x) * (ring[i - 1][1] - y);
  }
  return sum / 2;
}

function stripOf({ box, starts }: Area, y: number): number {
  const strips = starts.length - 1;
  return Math.max(0, Math.min(strips - 1, Math.floor(((y - box[1]) / (box[3] - box[1])) * strips)));
}

/** 1 or −1 if an edge passes up or down through a height, else 0. */
function riseOf(corners: Float64Array, edge: number, y: number): number {
  return +(corners[edge + 3] >= y) - +(corners[edge + 1] >= y);
}

/** It is measured from the lower corner, so that two polygons agree about the edge between them. */
function crossing(corners: Float64Array, edge: number, rise: number, y: number): number {
  const low = edge + 1 - rise;
  const high = edge + 1 + rise;
  const share = (y - corners[low + 1]) / (corners[high + 1] - corners[low + 1]);
  return corners[low] + share * (corners[high] - corners[low]);
}
