import type { Engine } from "../engine/engine.js";
import { readingFilter } from "../engine/filters.js";
import { TileMaker } from "../engine/tile-maker.js";
import type { PinnedWindow } from "../engine/window.js";
import { gridFor } from "../geo/region.js";
import { loadShape } from "../geo/shape-file.js";
import { InputError } from "../model/errors.js";
import type { Raster } from "../model/frame.js";
import type { RegionSource } from "../settings/stream-query.js";
import { type Plan, type Regions, regionsOf } from "./plan.js";

/** By the names in the query. One that needs a reading is null in a window without any. */
export type Aggregates = Record<string, number | null>;

/** For the window that has this `end`. */
export type Answer = { end: number } & ({ raster: Raster } | { aggregates: Aggregates });

/** Reads the regions' files now, so that the text of a query can only name what is already here. */
export function loadRegions(sources?: RegionSource[]): Regions {
  return regionsOf(sources, (source) => {
    try {
      return loadShape(source);
    } catch (error) {
      const lacksPath = error instanceof InputError && !error.message.includes(String(source));
      throw lacksPath ? new InputError(`${String(source)}: ${error.message}`) : error;
    }
  });
}

/** Gives the function that answers a query for each of its windows. */
export function answerer(engine: Engine, plan: Plan): (window: PinnedWindow) => Promise<Answer> {
  const { settings, aggregates, cell, size } = plan;
  if (!aggregates) {
    const ownGrid = (cell || size) && gridFor({ ...engine.settings, cell, size: size ?? engine.settings.size });
    const maker = new TileMaker(ownGrid || engine.grid, settings, engine.executor);
    return async (window) => ({ end: window.end, raster: await maker.raster(window) });
  }
  readingFilter(settings, engine.grid);
  return async (window) => {
    const totals = await engine.executor.run("totals", { snapshot: window.parts[0].snapshot });
    const values = { ...totals, avg: totals.sum / totals.count };
    window.readings = totals.count;
    const named = aggregates.map(({ name, what }) => [name, orNull(values[what])]);
    return { end: window.end, aggregates: Object.fromEntries(named) as Aggregates };
  };
}

/** In a message, no data is null. */
export function orNull(value: number | undefined): number | null {
  return value === undefined || Number.isNaN(value) ? null : value;
}
