// What the side thread does. Orders and results are plain data.
import type { Area } from "../geo/area.js";
import { placer } from "../geo/placement.js";
import type { Shape } from "../geo/shape.js";
import { InputError } from "../model/errors.js";
import type { Grid } from "../model/grid.js";
import { combineCells } from "../raster/algebra.js";
import { type Statistics, type StatisticsOptions, statisticsOf } from "../raster/statistics.js";
import { type RegionOrder, regionsBeyond } from "./regions.js";

export const tasks = {
  place({ shape, grid }: { shape: Shape; grid: Grid }): Area[] {
    const place = placer(shape, grid);
    return shape.features.map(({ polygons }) => place(polygons));
  },

  statistics(
    order: StatisticsOptions & { grid: Grid; cells: Float32Array; areas: (Area | undefined)[] },
  ): Statistics[] {
    const scratch = new Float32Array(order.cells.length);
    return order.areas.map((area) => statisticsOf(order.grid, order.cells, area, order, scratch));
  },

  /** As JSON, which the event loop can take in a feature at a time. */
  regions: (order: RegionOrder): string[] => regionsBeyond(order).map((region) => JSON.stringify(region)),

  combine: combineCells,
};

export type Task = keyof typeof tasks;

/** An error loses its class on the way back, so the user's faults travel as results. */
export function perform({ task, order }: { task: Task; order: never }): { result: unknown } | { fault: string } {
  try {
    return { result: tasks[task](order) };
  } catch (error) {
    if (error instanceof InputError) return { fault: error.message };
    throw error;
  }
}
