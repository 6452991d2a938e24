import { type Grid, longerSide } from "../model/grid.js";

const BUCKETS_ACROSS = 64;
/** How far the GPS position of a sensor that stands still wanders, in metres. */
const GPS_WANDER = 15;

/**
 * The spatial grid of the index. It covers the region and one region's length around it in square buckets, at most
 * 256 a side. A bucket is a whole number of the squares within which a sensor's readings are repeats.
 */
export interface Buckets {
  /** The region's north-west corner, which is that of the bucket in column and row `margin`. */
  west: number;
  north: number;
  margin: number;
  columns: number;
  rows: number;
  side: number;
  square: number;
  squaresPerSide: number;
}

/** A bucket's key is `row << 8 | column`. */
export const BUCKET_KEYS = 1 << 16;

export function bucketsFor(grid: Grid, geographic: boolean): Buckets {
  const square = geographic ? Math.max(grid.cell, GPS_WANDER) : grid.cell;
  const squaresPerSide = Math.ceil(longerSide(grid) / BUCKETS_ACROSS / square);
  const side = square * squaresPerSide;
  const margin = Math.ceil(longerSide(grid) / side) + 1;
  const across = (cells: number): number => Math.ceil((cells * grid.cell) / side) + 2 * margin;
  const { west, north } = grid;
  return { west, north, margin, columns: across(grid.columns), rows: across(grid.rows), side, square, squaresPerSide };
}

export function squareColumn(buckets: Buckets, x: number): number {
  return Math.floor((x - buckets.west) / buckets.square);
}

export function squareRow(buckets: Buckets, y: number): number {
  return Math.floor((buckets.north - y) / buckets.square);
}

export function bucketColumn(buckets: Buckets, x: number): number {
  return Math.floor(squareColumn(buckets, x) / buckets.squaresPerSide) + buckets.margin;
}

export function bucketRow(buckets: Buckets, y: number): number {
  return Math.floor(squareRow(buckets, y) / buckets.squaresPerSide) + buckets.margin;
}

export function bucketWest({ west, margin, side }: Buckets, column: number): number {
  return west + (column - margin) * side;
}

export function bucketNorth({ north, margin, side }: Buckets, row: number): number {
  return north - (row - margin) * side;
}
