import { bufferOf, cellsOf, type Frame } from "../model/frame.js";
import { SECOND } from "../model/units.js";
import type { AlgebraOrder } from "../raster/algebra.js";
import type { AlgebraSettings } from "../settings/algebra.js";
import { DT, type Formula } from "./formula.js";
import type { Moment } from "./matcher.js";

/** The work for one frame of the result. `moments` are in the order of the formula's fields. */
export function algebraOrder(
  { expression, fields, operands }: Formula,
  moments: Moment[],
  { grid: chosen, sampling }: Pick<AlgebraSettings, "grid" | "sampling">,
): AlgebraOrder {
  const grids = moments.map(({ frame }) => frame.grid);
  const grid = grids[fields.indexOf(chosen ?? "")] ?? grids.reduce((a, b) => (b.cell < a.cell ? b : a));
  const momentOf = (field: string): Moment => moments[fields.indexOf(field)];
  const { frame, previous } = momentOf(operands.find(({ previous }) => previous)?.field ?? fields[0]);
  const constants = new Map([[DT, (frame.time - (previous?.time ?? NaN)) / SECOND]]);
  const bands = operands.flatMap(({ name, field, previous }) => {
    const frame = previous ? momentOf(field).previous : momentOf(field).frame;
    if (!frame) constants.set(name, NaN);
    return frame ? [{ name, grid: frame.grid, cells: cellsOf(frame.bands.value) }] : [];
  });
  return { expression, grid, operands: bands, constants, sampling };
}

/** A frame like any other, with the times of the first field. */
export function resultFrame(
  moments: Moment[],
  { grid }: AlgebraOrder,
  cells: Float32Array,
  { expression, result }: Pick<AlgebraSettings, "expression" | "result">,
): Frame {
  const { time, start, end, refresh } = moments[0].frame;
  return {
    kind: "frame",
    grid,
    time,
    start,
    end,
    readings: moments.reduce((sum, { frame }) => sum + frame.readings, 0),
    ...(result && { sensorType: result }),
    ...(refresh !== undefined && { refresh }),
    settings: { expression },
    bands: { value: bufferOf(cells) },
  };
}

/** Whether a formula asks for a frame before a field's first. */
export function lacksPrevious({ fields, operands }: Formula, moments: Moment[]): boolean {
  return operands.some(({ field, previous }) => previous && !moments[fields.indexOf(field)].previous);
}
