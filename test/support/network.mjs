// Simulated networks of fixed stations on a plan, and their cross-validation.
import assert from "node:assert/strict";
import { Audit } from "../../dist/lib/engine/quality/audit.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { validationSettings } from "../../dist/lib/settings/validation.js";
import { randomFrom, testEngine } from "./engine.mjs";
import { END } from "./scenes.mjs";

export const MINUTE = 60_000;
export const SITE = { extent: "0,0,1000,1000", size: 16, clock: "replay", lateness: 0 };

/** Hills that rise and fall. */
export const hills = (x, y, minute) => 50 + 10 * Math.sin(x / 170 + minute / 3) * Math.cos(y / 230) + 2 * minute;

/** Each station reports at the minutes 1, 2, … after END, with evenly spread noise of that standard deviation. */
export function stations({ count = 60, minutes = 1, noise = 0.3, field = hills, seed = 1 } = {}) {
  const random = randomFrom(seed);
  const sites = Array.from({ length: count }, (_, i) => ({ id: `s${i}`, x: 1000 * random(), y: 1000 * random() }));
  return Array.from({ length: minutes }, (_, i) => i + 1).flatMap((minute) =>
    sites.map((site) => {
      const value = field(site.x, site.y, minute) + noise * Math.sqrt(12) * (random() - 0.5);
      return { ...site, time: END + minute * MINUTE, value };
    }),
  );
}

/** The report on each window of a replay. */
export async function reportsOn(readings, options, region) {
  const { engine, insert, close } = testEngine({ ...SITE, ...region });
  const settings = parseSettings(validationSettings, { slide: options.window, ...options });
  const audit = new Audit(engine.grid, settings, engine.executor);
  const [reports, errors] = [[], []];
  const run = async (window) => void reports.push((await audit.add(window)).report());
  engine.watch(audit.windows, { run, fail: (error) => errors.push(error) });
  assert.deepEqual(insert(readings), []);
  await engine.complete().finally(close);
  assert.deepEqual(errors, []);
  return reports;
}

export const reportOn = async (...args) => (await reportsOn(...args)).at(-1);

/** The frame of each window of a replay. The readings go in `batch` at a time; `threads` makes the pool real. */
export async function framesOn(readings, query, { batch = Infinity, threads, ...region } = {}) {
  const field = testEngine({ ...SITE, ...region, threads }, threads ? { executor: undefined } : {});
  const { rasters, errors } = field.watch({ window: "1min", slide: query.window, ...query });
  for (let at = 0; at < readings.length; at += batch) field.insert(readings.slice(at, at + batch), { more: true });
  await field.engine.complete().finally(field.close);
  assert.deepEqual(errors, []);
  return rasters;
}
