import { cellsOf, type Frame } from "../../lib/model/frame.js";
import { type Grid, longerSide } from "../../lib/model/grid.js";
import type { MapSettings } from "../../lib/settings/map.js";
import type { DotColumns } from "./protocol.js";

/** The field is at its faintest this many times farther out than where it starts to fade. */
const FULLY_FADED = 2.5;
/** Few enough levels to deflate well, and too many to see. */
const LEVELS = 51;

/** How far the field has faded in each cell, from 0 to 255. Nothing if it is solid everywhere. */
export function fadingOf(
  frame: Frame,
  dots: DotColumns | undefined,
  fade: MapSettings["fade"],
): Uint8Array | undefined {
  const { grid, bands, sensors } = frame;
  if (fade === "off") return undefined;
  const distances = bands.distance ? cellsOf(bands.distance) : dots && distancesToDots(grid, dots);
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
