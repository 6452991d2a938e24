import { promisify } from "node:util";
import { constants, deflate, inflate } from "node:zlib";
import type { Grid } from "../../model/grid.js";

const MAX_TILE_SIDE = 256;
const NAN_BITS = 0x7fc00000;

/** A square of a grid. Those on the east and south edges reach beyond it. */
interface Square {
  column: number;
  row: number;
  side: number;
}

/** TIFF wants a multiple of 16. */
export function tileSide({ columns, rows }: Grid): number {
  return Math.min(MAX_TILE_SIDE, 16 * Math.ceil(Math.max(columns, rows) / 16));
}

/** One band's tiles, in the file's order. */
export function squaresOf(grid: Grid): Square[] {
  const side = tileSide(grid);
  const squares: Square[] = [];
  for (let row = 0; row < grid.rows; row += side) {
    for (let column = 0; column < grid.columns; column += side) squares.push({ column, row, side });
  }
  return squares;
}

/**
 * Deflates a tile after TIFF's floating-point predictor: each row's bytes are grouped by significance, and each byte
 * is replaced by its difference from the one before.
 */
export function packTile(cells: Float32Array, { columns, rows }: Grid, { column, row, side }: Square): Promise<Buffer> {
  const words = new Int32Array(cells.buffer, cells.byteOffset, cells.length);
  const bytes = new Uint8Array(side * side * 4);
  for (let y = 0; y < side; y++) {
    const start = y * side * 4;
    for (let x = 0, cell = (row + y) * columns + column; x < side; x++, cell++) {
      // NaN has many spellings, and the same frame must give the same bytes.
      const word = row + y < rows && column + x < columns && !Number.isNaN(cells[cell]) ? words[cell] : NAN_BITS;
      bytes[start + x] = word >> 24;
      bytes[start + x + side] = word >> 16;
      bytes[start + x + 2 * side] = word >> 8;
      bytes[start + x + 3 * side] = word;
    }
    for (let at = start + side * 4 - 1; at > start; at--) bytes[at] -= bytes[at - 1];
  }
  // What the predictor leaves is runs and noise; searching it for longer matches takes time and gains little.
  return promisify(deflate)(bytes, { strategy: constants.Z_RLE, chunkSize: bytes.length });
}

/** Undoes `packTile`, into a band's cells. */
export async function unpackTile(tile: Buffer, cells: Float32Array, grid: Grid, square: Square): Promise<void> {
  const { column, row, side } = square;
  const size = side * side * 4;
  const bytes = await promisify(inflate)(tile, { maxOutputLength: size, chunkSize: size });
  if (bytes.length !== size) throw new RangeError("a tile is too short");
  const words = new Int32Array(cells.buffer, cells.byteOffset, cells.length);
  for (let y = 0; y < Math.min(side, grid.rows - row); y++) {
    const start = y * side * 4;
    for (let at = start + 1; at < start + side * 4; at++) bytes[at] += bytes[at - 1];
    for (let x = 0, at = start; x < Math.min(side, grid.columns - column); x++, at++) {
      words[(row + y) * grid.columns + column + x] =
        (bytes[at] << 24) | (bytes[at + side] << 16) | (bytes[at + 2 * side] << 8) | bytes[at + 3 * side];
    }
  }
}
