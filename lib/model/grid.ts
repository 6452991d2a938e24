/** West, south, east, north: degrees as `bounds`, metres as `extent`. Bounds that cross 180° have west > east. */
export type Box = readonly [west: number, south: number, east: number, north: number];

/** The CRS of x and y in metres, y up, with no place on Earth. */
export const PLAN = "plan";

export const MAX_GRID_SIDE = 8192;

/** Square cells in one planar CRS. Row 0 is north. */
export interface Grid {
  /** `plan`, `EPSG:code` or a proj string. */
  crs: string;
  west: number;
  north: number;
  /** The side of a cell in metres. */
  cell: number;
  columns: number;
  rows: number;
}

/** A rectangle of a grid's cells. */
export interface TileArea {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

export function centreX(grid: Grid, column: number): number {
  return grid.west + (column + 0.5) * grid.cell;
}

export function centreY(grid: Grid, row: number): number {
  return grid.north - (row + 0.5) * grid.cell;
}

export function extentOf({ west, north, cell, columns, rows }: Grid): Box {
  return [west, north - rows * cell, west + columns * cell, north];
}

export function longerSide(grid: Grid): number {
  return Math.max(grid.columns, grid.rows) * grid.cell;
}

/** The position in a band of the cell that holds a point, or −1 outside the grid. */
export function cellAt(grid: Grid, x: number, y: number): number {
  const column = Math.floor((x - grid.west) / grid.cell);
  const row = Math.floor((grid.north - y) / grid.cell);
  return column >= 0 && column < grid.columns && row >= 0 && row < grid.rows ? row * grid.columns + column : -1;
}

export function sameGrid(a: Grid, b: Grid): boolean {
  return (["crs", "west", "north", "cell", "columns", "rows"] as const).every((key) => a[key] === b[key]);
}
