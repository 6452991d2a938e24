import type { Raster } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import { type Reading, type ReadingBatch, type Reject, toBatches } from "../model/reading.js";
import { type OptionsOf, parseSettings } from "../settings/declare.js";
import { engineSettings } from "../settings/engine.js";
import { type QuerySettings, querySettings } from "../settings/query.js";
import type { Subscription } from "./clones.js";
import { Engine } from "./engine.js";
import { TileMaker } from "./tile-maker.js";

export type FieldOptions = OptionsOf<typeof engineSettings>;
export type QueryOptions = OptionsOf<typeof querySettings>;

/** Gives a listener each window's frame or movie. The next window waits for a promise that the listener returns. */
export function watchRasters(
  engine: Engine,
  settings: QuerySettings,
  onRaster: (raster: Raster) => unknown,
  onError: (error: unknown) => void,
): Subscription {
  const maker = new TileMaker(engine.grid, settings, engine.executor);
  const query = engine.watch(settings, {
    run: async (window) => void (await onRaster(await maker.raster(window))),
    fail: onError,
  });
  return { query, stop: () => engine.unwatch(query) };
}

/** The engine for programs: readings in, rasters out, with settings spelled as in a flow. */
export class SpatialField {
  readonly engine: Engine;

  constructor(options: FieldOptions) {
    this.engine = new Engine(parseSettings(engineSettings, options));
  }

  get grid(): Grid {
    return this.engine.grid;
  }

  /** Stores readings, given one by one or as columns, and returns those that it cannot use. */
  insert(readings: readonly Reading[] | ReadingBatch): Reject[] {
    return this.engine.insert("count" in readings ? [readings] : toBatches(readings));
  }

  /** The frame or movie of the window that ends at a time; by default, now. */
  async raster(options: QueryOptions = {}, end?: number | Date): Promise<Raster> {
    return this.engine.evaluate(parseSettings(querySettings, options), end?.valueOf());
  }

  /** Calls back with each window's frame or movie, until the function that it returns is called. */
  watch(
    options: QueryOptions,
    onRaster: (raster: Raster) => unknown,
    onError: (error: unknown) => void = warn,
  ): () => void {
    return watchRasters(this.engine, parseSettings(querySettings, options), onRaster, onError).stop;
  }

  /** Ends a replay, and resolves when all its windows are out. */
  complete(): Promise<void> {
    return this.engine.complete();
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}

function warn(error: unknown): void {
  process.emitWarning(error as Error);
}
