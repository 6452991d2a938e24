import type { Grid, TileArea } from "../model/grid.js";

/** Cuts a grid into enough tiles to keep the threads busy, and few enough that messages cost little. */
export function tilesOf({ columns, rows }: Grid): TileArea[] {
  const side = Math.min(512, Math.max(32, 2 ** Math.ceil(Math.log2(Math.sqrt(columns * rows) / 4))));
  const tiles: TileArea[] = [];
  for (let row = 0; row < rows; row += side) {
    for (let column = 0; column < columns; column += side) {
      tiles.push({ column, row, columns: Math.min(side, columns - column), rows: Math.min(side, rows - row) });
    }
  }
  return tiles;
}
