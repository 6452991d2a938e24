import type { Grid } from "../model/grid.js";

/**
 * One row of a band stretched to `out.length` × `height` pixels. Values are blended, not colours, so that the bands
 * of a scale keep sharp edges. A pixel has data where its own cell has, and takes that cell's value beside a gap.
 */
export function resampleRow(
  cells: Float32Array,
  grid: Grid,
  y: number,
  height: number,
  out: Float32Array,
): Float32Array {
  const { columns, rows } = grid;
  if (out.length === columns && height === rows) return cells.subarray(y * columns, (y + 1) * columns);
  const row = Math.max(0, Math.min(((y + 0.5) * rows) / height - 0.5, rows - 1));
  const [upper, lower, down] = [Math.floor(row) * columns, Math.ceil(row) * columns, row % 1];
  for (let x = 0; x < out.length; x++) {
    const column = Math.max(0, Math.min(((x + 0.5) * columns) / out.length - 0.5, columns - 1));
    const left = Math.floor(column);
    const right = Math.ceil(column);
    const above = cells[upper + left] + (cells[upper + right] - cells[upper + left]) * (column - left);
    const below = cells[lower + left] + (cells[lower + right] - cells[lower + left]) * (column - left);
    const blend = above + (below - above) * down;
    out[x] = Number.isNaN(blend) ? cells[Math.round(row) * columns + Math.round(column)] : blend;
  }
  return out;
}
