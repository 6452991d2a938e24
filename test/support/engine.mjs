import assert from "node:assert/strict";
import { Engine } from "../../dist/lib/engine/engine.js";
import { TileMaker } from "../../dist/lib/engine/tile-maker.js";
import { jobs } from "../../dist/lib/execute/jobs.js";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { toBatches } from "../../dist/lib/model/reading.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { engineSettings } from "../../dist/lib/settings/engine.js";
import { querySettings } from "../../dist/lib/settings/query.js";

/** Does the work orders on the calling thread, which spares hundreds of small tests a pool each. */
export const inline = { run: async (job, order) => jobs[job](order), close: async () => {} };

/** Watches as a node does: `stop` parks the query, for the next that asks for the same windows. */
export function watchRasters(engine, settings, onRaster, fail) {
  const maker = new TileMaker(engine.grid, settings, engine.executor);
  const query = engine.watch(settings, { run: async (window) => onRaster(await maker.raster(window)), fail });
  return { query, stop: () => engine.unwatch(query) };
}

/** An engine whose wall clock the test moves. Pass `executor: undefined` for real threads. */
export function testEngine(options, { start = 0, ...parts } = {}) {
  let now = start;
  const engine = new Engine(parseSettings(engineSettings, options), { executor: inline, now: () => now, ...parts });
  const queries = [];
  return {
    engine,
    insert: (readings, { hold, more } = {}) => engine.insert(toBatches(readings, hold), more),
    evaluate: (query, when) => engine.evaluate(parseSettings(querySettings, query), when),
    watch(options) {
      const seen = { rasters: [], errors: [] };
      const settings = parseSettings(querySettings, options);
      const subscription = watchRasters(
        engine,
        settings,
        (r) => seen.rasters.push(r),
        (e) => seen.errors.push(e),
      );
      queries.push(subscription.query);
      return { ...seen, ...subscription };
    },
    setTime(time) {
      now = time;
      engine.tick();
    },
    drained: () => Promise.all(queries.map((query) => query.drained())),
    close: () => engine.close(),
  };
}

export const valuesOf = (frame, band = "value") => [...cellsOf(frame.bands[band])];

export function assertCells(actual, expected, tolerance = 1e-6, floor = 1) {
  assert.equal(actual.length, expected.length);
  const wrong = [...expected].findIndex((want, i) =>
    Number.isNaN(want)
      ? !Number.isNaN(actual[i])
      : !(Math.abs(actual[i] - want) <= tolerance * Math.max(floor, Math.abs(want))),
  );
  assert.equal(wrong, -1, `cell ${wrong} is ${actual[wrong]}, not ${expected[wrong]}`);
}

/** A seeded source of numbers in [0, 1). */
export function randomFrom(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
