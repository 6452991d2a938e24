import { type Area, forEachRun } from "../geo/area.js";
import { cellAt, type Grid, type TileArea } from "../model/grid.js";

export interface StatisticsOptions {
  threshold?: number;
  /** From 0 to 100. */
  percentiles?: readonly number[];
}

/** Of the cells whose centres a zone contains. What needs data is null without any. Areas are square metres. */
export interface Statistics {
  area: number;
  /** The share of the zone that has data, from 0 to 1. What lies beyond the grid has none. */
  coverage: number;
  /** How many cells have data. */
  cells: number;
  min: number | null;
  max: number | null;
  mean: number | null;
  stdDev: number | null;
  /** By names such as `p95`, each interpolated between the two nearest ranks. */
  percentiles: Record<string, number | null>;
  /** With a threshold. */
  areaAbove?: number | null;
  areaBelow?: number | null;
}

/** Visits the runs of a zone's cells as positions in a band, and returns how many cells it has, on the grid or off. */
export function forEachSpan(grid: Grid, zone: Area | undefined, visit: (from: number, to: number) => void): number {
  const { columns, rows } = grid;
  if (!zone) {
    visit(0, columns * rows);
    return columns * rows;
  }
  const side = Math.max(columns, rows);
  const around: TileArea = { column: -side, row: -side, columns: columns + 2 * side, rows: rows + 2 * side };
  let total = 0;
  forEachRun(zone, grid, around, (row, from, to) => {
    total += to - from;
    if (row >= 0 && row < rows && from < columns && to > 0) {
      visit(row * columns + Math.max(from, 0), row * columns + Math.min(to, columns));
    }
  });
  if (total > 0) return total;
  // A zone that holds no cell's centre takes the cell that it lies in.
  const [west, south, east, north] = zone.box;
  const cell = cellAt(grid, (west + east) / 2, (south + north) / 2);
  if (cell >= 0) visit(cell, cell + 1);
  return +(cell >= 0);
}

/** Without a zone, of the whole grid. `scratch` is as long as `cells`. */
export function statisticsOf(
  grid: Grid,
  cells: Float32Array,
  zone: Area | undefined,
  { threshold, percentiles = [] }: StatisticsOptions,
  scratch = new Float32Array(cells.length),
): Statistics {
  let count = 0;
  const total = forEachSpan(grid, zone, (from, to) => (count = gather(cells, from, to, scratch, count)));
  const values = scratch.subarray(0, count);
  const { min, max, mean, stdDev, above, below } = summarise(values, Math.fround(threshold ?? NaN));
  const known = (value: number): number | null => (count > 0 ? value : null);
  const square = grid.cell * grid.cell;
  return {
    area: total * square,
    coverage: total > 0 ? count / total : 0,
    cells: count,
    min: known(min),
    max: known(max),
    mean: known(mean),
    stdDev: known(stdDev),
    percentiles: Object.fromEntries(percentiles.map((p) => [`p${p}`, count > 0 ? percentile(values, p) : null])),
    ...(threshold !== undefined && { areaAbove: known(above * square), areaBelow: known(below * square) }),
  };
}

function gather(cells: Float32Array, from: number, to: number, out: Float32Array, count: number): number {
  for (let cell = from; cell < to; cell++) if (!Number.isNaN(cells[cell])) out[count++] = cells[cell];
  return count;
}

function summarise(
  values: Float32Array,
  level: number,
): Record<"min" | "max" | "mean" | "stdDev" | "above" | "below", number> {
  // Sums are taken from the first value, so that a large offset costs no digits.
  const origin = values[0];
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let squares = 0;
  let above = 0;
  let below = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value - origin;
    squares += (value - origin) * (value - origin);
    above += +(value > level);
    below += +(value < level);
  }
  const offset = sum / values.length;
  const stdDev = Math.sqrt(Math.max(0, squares / values.length - offset * offset));
  return { min, max, mean: origin + offset, stdDev, above, below };
}

/** Reorders the values. */
function percentile(values: Float32Array, percent: number): number {
  const rank = ((values.length - 1) * percent) / 100;
  const whole = Math.floor(rank);
  const lower = select(values, whole);
  if (rank === whole) return lower;
  let upper = Infinity;
  for (let i = whole + 1; i < values.length; i++) if (values[i] < upper) upper = values[i];
  return lower + (upper - lower) * (rank - whole);
}

/** Hoare's selection: puts the value of a rank in its place, with none greater before it and none less after. */
function select(values: Float32Array, rank: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    // No pattern in a field can make a random pivot slow, and the result does not depend on it.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const moved = values[left];
      values[left++] = values[right];
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}
