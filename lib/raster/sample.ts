import { projectionOf } from "../geo/crs.js";
import type { Point } from "../geo/projection.js";
import { InputError } from "../model/errors.js";
import { cellAt, centreX, centreY, type Grid, sameGrid } from "../model/grid.js";

/** Between the points of a mesh this many cells apart, a change of projection is as good as linear. */
const MESH = 8;

export type Sampler = (grid: Grid, cells: Float32Array, x: number, y: number) => number;

/** Both give no data wherever the place's own cell has none. */
export const SAMPLERS = {
  cell(grid, cells, x, y) {
    const cell = cellAt(grid, x, y);
    return cell < 0 ? NaN : cells[cell];
  },

  bilinear(grid, cells, x, y) {
    if (Number.isNaN(SAMPLERS.cell(grid, cells, x, y))) return NaN;
    const { columns, rows } = grid;
    const across = Math.max(0, Math.min(columns - 1, (x - grid.west) / grid.cell - 0.5));
    const down = Math.max(0, Math.min(rows - 1, (grid.north - y) / grid.cell - 0.5));
    const column = Math.floor(across);
    const row = Math.floor(down);
    let sum = 0;
    let weights = 0;
    for (let corner = 0; corner < 4; corner++) {
      const weight = (corner & 1 ? across - column : column + 1 - across) * (corner & 2 ? down - row : row + 1 - down);
      const value = weight > 0 ? cells[(row + (corner >> 1)) * columns + column + (corner & 1)] : NaN;
      if (Number.isNaN(value)) continue;
      sum += weight * value;
      weights += weight;
    }
    return sum / weights;
  },
} as Record<"cell" | "bilinear", Sampler>;

export type Sampling = keyof typeof SAMPLERS;

/** From one CRS to another. */
export function conversion(from: string, to: string): (x: number, y: number) => Point {
  if (from === to) return (x, y) => [x, y];
  const [source, target] = [projectionOf(from), projectionOf(to)];
  if (!source || !target) throw new InputError("a plan has no place on Earth, so it cannot be matched with a map");
  return (x, y) => target.forward(...source.inverse(x, y));
}

/** A band's values at the centres of another grid's cells. */
export function resample(from: Grid, cells: Float32Array, to: Grid, sampling: Sampling): Float32Array {
  if (sameGrid(from, to)) return cells;
  const sample = SAMPLERS[sampling];
  const convert = conversion(to.crs, from.crs);
  const out = new Float32Array(to.columns * to.rows);
  const meshRow = (row: number): Point[] =>
    Array.from({ length: Math.ceil(to.columns / MESH) + 1 }, (_, i) =>
      convert(centreX(to, i * MESH), centreY(to, row)),
    );
  for (let top = 0, above = meshRow(0); top < to.rows; top += MESH) {
    const below = meshRow(top + MESH);
    for (let row = top; row < Math.min(top + MESH, to.rows); row++) {
      const share = (row - top) / MESH;
      const at = (i: number, axis: number): number => above[i][axis] + (below[i][axis] - above[i][axis]) * share;
      for (let i = 0; i < above.length - 1; i++) {
        const x = at(i, 0);
        const y = at(i, 1);
        const stepX = (at(i + 1, 0) - x) / MESH;
        const stepY = (at(i + 1, 1) - y) / MESH;
        for (let step = 0; step < MESH && i * MESH + step < to.columns; step++) {
          out[row * to.columns + i * MESH + step] = sample(from, cells, x + step * stepX, y + step * stepY);
        }
      }
    }
    above = below;
  }
  return out;
}
