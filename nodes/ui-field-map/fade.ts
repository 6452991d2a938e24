import { cellsOf, type Frame } from "../../lib/model/frame.js";
import { type Grid, longerSide } from "../../lib/model/grid.js";
import type { MapSettings } from "../../lib/settings/map.js";
import type { DotColumns } from "./protocol.js";

/** The field is at its faintest this many times farther out than where it starts to fade. */
const FULLY_FADED = 2.5;
/** Few enough levels to deflate well, and too many to see. */
const LEVELS = 51;

/** Fading is smooth, so it is worked out for squares of cells, this many along the grid's longer side at most. */
const MAX_SQUARES = 256;

function squaresOf(grid: Grid): Grid & { side: number } {
  const side = Math.ceil(Math.max(grid.columns, grid.rows) / MAX_SQUARES);
  return {
    ...grid,
    side,
    cell: side * grid.cell,
    columns: Math.ceil(grid.columns / side),
    rows: Math.ceil(grid.rows / side),
  };
}

/** From a byte for each square to a byte for each cell. */
export function spreadFading(grid: Grid, faded: Uint8Array): Uint8Array {
  const { side, columns } = squaresOf(grid);
  const cells = new Uint8Array(grid.columns * grid.rows);
  for (let row = 0, at = 0; row < grid.rows; row++) {
    const first = Math.floor(row / side) * columns;
    for (let column = 0; column < grid.columns; column++) cells[at++] = faded[first + ((column / side) | 0)];
  }
  return cells;
}

/** How far the field has faded in each square, from 0 to 255. Nothing if it is solid everywhere. */
export function fadingOf(
  frame: Frame,
  dots: DotColumns | undefined,
  fade: MapSettings["fade"],
): Uint8Array | undefined {
  const { grid, bands, sensors } = frame;
  if (fade === "off") return undefined;
  const distances = bands.distance
    ? leastInSquares(grid, cellsOf(bands.distance))
    : dots && distancesToDots(squaresOf(grid), dots);
  if (!distances) return undefined;
  const start = fade === "auto" ? reachOf(grid, sensors?.total || frame.readings) : fade;
  const faded = new Uint8Array(distances.length);
  let some = false;
  for (let at = 0; at < faded.length; at++) {
    if (!(distances[at] > start)) continue;
    const share = Math.min((distances[at] / start - 1) / (FULLY_FADED - 1), 1);
    faded[at] = ((share * share * (3 - 2 * share) * LEVELS) | 0) * (255 / LEVELS);
    some ||= faded[at] > 0;
  }
  return some ? faded : undefined;
}

/** The spacing that the sensors would have if they were spread evenly, which such a network never exceeds. */
function reachOf(grid: Grid, sensors: number): number {
  const spacing = grid.cell * Math.sqrt((grid.columns * grid.rows) / Math.max(sensors, 1));
  return Math.max(spacing, longerSide(grid) / 16, 2 * grid.cell);
}

/** NaN for a square without data. */
function leastInSquares(grid: Grid, cells: Float32Array): Float32Array {
  const { side, columns, rows } = squaresOf(grid);
  const least = new Float32Array(columns * rows).fill(NaN);
  for (let row = 0, at = 0; row < grid.rows; row++) {
    const first = Math.floor(row / side) * columns;
    for (let column = 0; column < grid.columns; column++, at++) {
      const square = first + ((column / side) | 0);
      if (cells[at] < least[square] || Number.isNaN(least[square])) least[square] = cells[at];
    }
  }
  return least;
}

/** Metres from each cell to the nearest dot, by two sweeps in which a cell tries the dots of its neighbours. */
function distancesToDots({ columns, rows, cell }: Grid, [east, south]: DotColumns): Float32Array {
  const nearest = new Int32Array(columns * rows).fill(-1);
  const squares = new Float32Array(columns * rows).fill(Infinity);
  const offer = (dot: number, column: number, row: number): void => {
    const at = row * columns + column;
    if (dot < 0 || dot === nearest[at]) return;
    const dx = east[dot] - (column + 0.5) * cell;
    const dy = south[dot] - (row + 0.5) * cell;
    if (dx * dx + dy * dy >= squares[at]) return;
    squares[at] = dx * dx + dy * dy;
    nearest[at] = dot;
  };
  const inside = (metres: number, cells: number): number => Math.max(0, Math.min(Math.floor(metres / cell), cells - 1));
  for (let dot = 0; dot < east.length; dot++) offer(dot, inside(east[dot], columns), inside(south[dot], rows));

  const sweep = (row: number, before: number): void => {
    const first = row * columns;
    for (let column = 0; column < columns; column++) {
      offer(nearest[before * columns + column], column, row);
      if (column > 0) offer(nearest[first + column - 1], column, row);
    }
    for (let column = columns - 2; column >= 0; column--) offer(nearest[first + column + 1], column, row);
  };
  for (let row = 0; row < rows; row++) sweep(row, Math.max(row - 1, 0));
  for (let row = rows - 2; row >= 0; row--) sweep(row, row + 1);
  for (let at = 0; at < squares.length; at++) squares[at] = Math.sqrt(squares[at]);
  return squares;
}
