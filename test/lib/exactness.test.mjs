import assert from "node:assert/strict";
import fc from "fast-check";
import { subscribe } from "../../dist/lib/engine/clones.js";
import { framesOf } from "../../dist/lib/model/frame.js";
import { GridUnion } from "../../dist/lib/raster/union.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { querySettings } from "../../dist/lib/settings/query.js";
import { bruteForce, estimateAt, usableReadings } from "../support/brute-force.mjs";
import { assertCells, randomFrom, testEngine, valuesOf } from "../support/engine.mjs";

const T0 = Date.UTC(2024, 0, 1);
const RUNS = Number(process.env.RUNS ?? 1);

/** Each gives places in cells, for a grid of w × h. */
const layouts = {
  scattered: (random, w, h) => () => [random() * w, random() * h],
  beyondTheEdge: (random, w, h) => () => [(random() * 4 - 1.5) * w, (random() * 4 - 1.5) * h],
  // Cell centres and corners: equal distances and distance 0 at every turn.
  lattice: (random, w, h) => () => [Math.floor(random() * w * 2) / 2, Math.floor(random() * h * 2) / 2],
  road: (random, w, h) => () => [random() * w * 0.4, h * 0.3 + random() * 0.1],
  cluster: (random, w, h) => () => [w * 0.9 + random() * 0.5, h * 1.2 + random() * 0.5],
  stations(random, w, h) {
    const sites = Array.from({ length: 9 }, () => [Math.round(random() * w) + 0.5, Math.round(random() * h) + 0.5]);
    return () => sites[Math.floor(random() * sites.length)];
  },
};

const scenes = fc.record({
  seed: fc.integer({ min: 1, max: 2 ** 30 }),
  layout: fc.constantFrom(...Object.keys(layouts)),
  count: fc.constantFrom(0, 1, 3, 20, 60, 250),
  size: fc.constantFrom([1, 1], [7, 3], [19, 26], [150, 5], [3, 270]),
  origin: fc.constantFrom([0, 0, 1], [448000, 4152000, 250], [-3.3, 7.7, 0.1]),
  ids: fc.constantFrom(0, 3, 40),
  tick: fc.constantFrom(0.25, 5000),
  query: fc.record({
    window: fc.constantFrom(10_000, 37_000, 60_000),
    centre: fc.constantFrom("end", "middle", 0, 2000),
    frames: fc.constantFrom(1, 1, 1, 2),
    wholeWindow: fc.boolean(),
    method: fc.constantFrom("idw", "idw", "idw", "nearest"),
    k: fc.constantFrom(1, 2, 4, 12, 30, "all"),
    power: fc.constantFrom(2, 1, 3, 2.5, 0.7),
    radius: fc.constantFrom(Infinity, Infinity, 0.5, 2, 9.5, 60),
    cellsPerMinute: fc.constantFrom(0.01, 12, 2000),
    repeats: fc.constantFrom("nearest", "all"),
  }),
});

function stage({ seed, layout, count, size: [w, h], origin: [west, south, cell], ids, tick, query }) {
  const random = randomFrom(seed);
  const place = layouts[layout](random, w, h);
  const readings = Array.from({ length: count }, () => {
    const [x, y] = place();
    const time = T0 + Math.round((random() * 70_000) / tick) * tick;
    const id = ids ? `s${Math.floor(random() * ids)}` : undefined;
    return { id, time, x: west + x * cell, y: south + y * cell, value: Math.round(random() * 200) - 50 };
  });
  readings.push(...readings.filter(() => random() < 0.1));
  const radius = query.radius * cell;
  const secondsPerMetre = 60 / (query.cellsPerMinute * cell);
  return {
    readings,
    random,
    region: { extent: [west, south, west + w * cell, south + h * cell], cell, clock: "replay", lateness: 0 },
    options: {
      ...query,
      window: `${query.window}ms`,
      centre: typeof query.centre === "number" ? `${query.centre}ms` : query.centre,
      radius: radius < Infinity ? radius : "",
      anisotropy: secondsPerMetre,
      bands: "value,distance,age",
    },
    rules: { ...query, k: query.method === "nearest" ? 1 : query.k, radius, anisotropy: secondsPerMetre * 1000 },
  };
}

const shuffled = (items, random) =>
  items
    .map((item) => [random(), item])
    .sort((a, b) => a[0] - b[0])
    .map(([, item]) => item);

describe("the engine", function () {
  this.timeout(60_000 * RUNS);

  it("equals brute force", () =>
    fc.assert(
      fc.asyncProperty(scenes, async (scene) => {
        const { readings, region, options, rules } = stage(scene);
        const field = testEngine(region);
        field.insert(readings);
        const end = T0 + 60_000;
        const frames = framesOf(await field.evaluate(options, end));
        assert.equal(frames.length, rules.frames);
        frames.forEach((frame, i) => {
          const part = rules.window / rules.frames;
          const from = end - rules.window + i * part;
          const centre = from + ({ end: part, middle: part / 2 }[rules.centre] ?? rules.centre);
          const span = rules.wholeWindow ? { start: end - rules.window, end } : { start: from, end: from + part };
          const expected = bruteForce(readings, frame.grid, { ...rules, ...span, centre });
          for (const band of Object.keys(expected)) assertCells(valuesOf(frame, band), expected[band]);
          assert.equal(frame.time, centre);
          assert.equal(
            frame.readings,
            usableReadings(readings, frame.grid, { ...span, centre, repeats: "all" }).length,
          );
        });
      }),
      { seed: 1, numRuns: 250 * RUNS },
    ));

  for (const [layout, repeats] of [
    ["scattered", "all"],
    ["road", "nearest"],
    ["stations", "all"],
  ]) {
    it(`equals brute force at sampled cells of a large frame: ${layout}`, async () => {
      const query = { window: 60_000, centre: "end", k: 6, power: 2, radius: Infinity, cellsPerMinute: 30, repeats };
      const scene = {
        seed: 5,
        layout,
        count: 70_000,
        size: [300, 200],
        origin: [500, 900, 10],
        ids: 900,
        tick: 1,
        query,
      };
      const { readings, region, options, rules, random } = stage(scene);
      const field = testEngine(region);
      field.insert(readings);
      const frame = await field.evaluate(options, T0 + 60_000);
      const view = { ...rules, start: T0, end: T0 + 60_000, centre: T0 + 60_000 };
      const usable = usableReadings(readings, frame.grid, view);
      const cells = Array.from({ length: 12 }, () => Math.floor(random() * 60_000));
      const expected = cells.map(
        (i) => estimateAt(usable, 505 + (i % 300) * 10, 2895 - Math.floor(i / 300) * 10, view).value,
      );
      const values = valuesOf(frame);
      assertCells(
        cells.map((i) => values[i]),
        expected,
      );
    });
  }

  it("gives the same bytes whatever the order, batching, clones and threads", () =>
    fc.assert(
      fc.asyncProperty(
        scenes,
        fc.integer({ min: 1, max: 3 }),
        fc.integer({ min: 1, max: 3 }),
        async (scene, threads, of) => {
          const { readings, region, options, random } = stage({ ...scene, size: [90, 70], count: 400 });
          const sliding = { ...options, slide: "20s" };
          const plain = testEngine(region);
          const expected = plain.watch(sliding);
          plain.insert(readings);
          await plain.engine.complete();
          assert.ok(expected.rasters.length >= 3);

          const split = testEngine({ ...region, threads }, { executor: undefined });
          const [union, rasters] = [new GridUnion(), []];
          const listener = { tile: (tile) => rasters.push(union.add(tile)), fail: assert.ifError };
          for (let part = 1; part <= of; part++)
            subscribe(split.engine, parseSettings(querySettings, sliding), listener, { part, of });
          for (const rest = shuffled(readings, random); rest.length > 0;) {
            split.insert(rest.splice(0, 1 + random() * 90), { more: true });
            // Reading the index in between seals it differently.
            if (random() < 0.3)
              await split.engine.withWindow(parseSettings(querySettings, sliding), T0 + 60_000, async () => {});
          }
          await split.engine.complete();
          await split.close();
          const bytes = (all) =>
            all
              .filter(Boolean)
              .flatMap(framesOf)
              .map(({ time, bands }) => ({ time, bands }));
          assert.deepEqual(bytes(rasters), bytes(expected.rasters));
        },
      ),
      { seed: 2, numRuns: 12 * RUNS },
    ));
});
