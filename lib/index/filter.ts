import { compile, type Evaluator } from "../expression/compile.js";
import type { Expression } from "../expression/tree.js";
import { type Area, cellsWithin, contains } from "../geo/area.js";
import type { Grid, TileArea } from "../model/grid.js";

/** A condition on readings or places, as plain data. */
export interface Filter {
  /** Its names are `value`, and the number of each test. */
  expression: Expression;
  /** Whether the place is in an area, or the sensor's code in a list. */
  tests: (Area | number[])[];
}

/** Applies a filter. */
export class Sieve {
  private readonly evaluate: Evaluator;
  private readonly tests: (Area | Set<number>)[];
  private readonly slots: Float64Array;

  constructor({ expression, tests }: Filter) {
    this.evaluate = compile(expression, [...tests.map((_, i) => String(i)), "value"]);
    this.tests = tests.map((test) => (Array.isArray(test) ? new Set(test) : test));
    this.slots = new Float64Array(tests.length + 1);
  }

  passes(x: number, y: number, value = NaN, sensor = NaN): boolean {
    const { tests, slots } = this;
    for (let i = 0; i < tests.length; i++) {
      const test = tests[i];
      slots[i] = +(test instanceof Set ? test.has(sensor) : contains(test, x, y));
    }
    slots[tests.length] = value;
    return Boolean(this.evaluate(slots));
  }

  /** For each of a tile's cells, 1 if its centre passes a filter that tests only places. */
  cells(grid: Grid, tile: TileArea): Uint8Array {
    const { slots } = this;
    const within = this.tests.map((area) => cellsWithin(area as Area, grid, tile));
    const cells = new Uint8Array(tile.columns * tile.rows);
    for (let cell = 0; cell < cells.length; cell++) {
      // The answer changes only at an area's edge.
      let changed = cell === 0;
      for (let i = 0; i < within.length; i++) changed = slots[i] !== (slots[i] = within[i][cell]) || changed;
      cells[cell] = changed ? +Boolean(this.evaluate(slots)) : cells[cell - 1];
    }
    return cells;
  }
}
