import { compile } from "../expression/compile.js";
import type { Expression } from "../expression/tree.js";
import type { Grid } from "../model/grid.js";
import { resample, type Sampling } from "./sample.js";

export interface AlgebraOrder {
  expression: Expression;
  /** The result's. */
  grid: Grid;
  operands: { name: string; grid: Grid; cells: Float32Array }[];
  constants: Map<string, number>;
  sampling: Sampling;
}

/** An expression's value in each cell. What is not a finite number, such as 1/0, is no data. */
export function combineCells({ expression, grid, operands, constants, sampling }: AlgebraOrder): Float32Array {
  const names = operands.map(({ name }) => name);
  const evaluate = compile(expression, names, constants);
  const bands = operands.map((operand) => resample(operand.grid, operand.cells, grid, sampling));
  const slots = new Float64Array(bands.length);
  const out = new Float32Array(grid.columns * grid.rows);
  for (let cell = 0; cell < out.length; cell++) {
    for (let slot = 0; slot < bands.length; slot++) slots[slot] = bands[slot][cell];
    const value = Math.fround(evaluate(slots));
    out[cell] = Number.isFinite(value) ? value : NaN;
  }
  return out;
}
