import assert from "node:assert/strict";
import fc from "fast-check";
import { centreX, centreY } from "../../dist/lib/model/grid.js";
import { readPlaces } from "../../dist/lib/query/places.js";
import { Prober, routesOf, sampleFrame } from "../../dist/lib/query/probe.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { querySettings } from "../../dist/lib/settings/query.js";
import { estimateAt, usableReadings } from "../support/brute-force.mjs";
import { assertCells, randomFrom, testEngine, valuesOf } from "../support/engine.mjs";
import { frameOn, planGrid } from "../support/frames.mjs";
import { box, named, polygon } from "../support/shapes.mjs";

async function probe({ engine }, options, points) {
  const settings = parseSettings(querySettings, options);
  const places = await readPlaces(points, engine.grid, {});
  const [{ bands }] = await engine.withWindow(settings, 60_000, (window) =>
    new Prober(engine, settings).estimate(window, places),
  );
  return bands;
}

function scene(seed, road, count) {
  const random = randomFrom(seed);
  const field = testEngine({ extent: [0, 0, 70, 40], cell: 1, clock: "replay" });
  const readings = Array.from({ length: count }, (_, i) => ({
    id: `s${i % 50}`,
    time: Math.ceil(random() * 12) * 5000,
    x: Math.round(random() * (road ? 40 : 140)) / 2,
    y: road ? 12 + random() * 0.1 : Math.round(random() * 80) / 2,
    value: Math.round(random() * 100),
  }));
  field.insert(readings);
  return { field, readings, random };
}

const scenes = fc.tuple(fc.integer({ min: 1, max: 2 ** 30 }), fc.boolean(), fc.constantFrom(1, 30, 400));
const rules = fc.record({
  k: fc.constantFrom(1, 5, "all"),
  radius: fc.constantFrom(1e6, 7),
  power: fc.constantFrom(2, 1.5),
  repeats: fc.constantFrom("nearest", "all"),
});

describe("probes", () => {
  it("at the centres of cells equal the cells, bit for bit", () =>
    fc.assert(
      fc.asyncProperty(
        scenes,
        rules,
        fc.constantFrom(...querySettings.method.type.choices),
        async (made, rules, method) => {
          const { field } = scene(...made);
          const { grid } = field.engine;
          const bounded = method === "idw" ? rules : { ...rules, k: 5 };
          const options = {
            ...bounded,
            method,
            window: "1min",
            bands: "distance,age",
            mask: polygon(box(3, 2, 66, 37)),
            where: "val != 7",
          };
          const frame = await field.evaluate(options, 60_000);
          const centres = valuesOf(frame).map((_, i) => ({
            x: centreX(grid, i % 70),
            y: centreY(grid, Math.floor(i / 70)),
          }));
          const bands = await probe(field, options, centres);
          for (const band of Object.keys(frame.bands)) assert.deepEqual([...bands[band]], valuesOf(frame, band));
        },
      ),
      { seed: 4, numRuns: 25 },
    ));

  it("anywhere equal brute force", () =>
    fc.assert(
      fc.asyncProperty(scenes, rules, async (made, rules) => {
        const { field, readings, random } = scene(...made);
        const scattered = Array.from({ length: 40 }, () => ({ x: random() * 120 - 25, y: random() * 90 - 25 }));
        const crowd = Array.from({ length: 30 }, (_, i) => ({ x: 9 + (i % 3) * 1e-15, y: 12 + (i % 2) * random() }));
        const points = [...scattered, ...crowd, { x: readings[0].x, y: readings[0].y }];
        const bands = await probe(field, { ...rules, window: "1min", anisotropy: 3 }, points);
        const view = { ...rules, start: 0, end: 60_000, centre: 60_000, anisotropy: 3000 };
        const usable = usableReadings(readings, field.engine.grid, view);
        const expected = points.map(({ x, y }) => estimateAt(usable, x, y, view));
        for (const band of ["value", "distance", "age"])
          assertCells(
            bands[band],
            expected.map((e) => e[band]),
          );
      }),
      { seed: 5, numRuns: 40 },
    ));

  it("give no data far beyond the region, or for a point that cannot be read", async () => {
    const { value } = await probe(scene(1, false, 30).field, { window: "1min" }, [
      { x: 900, y: 0 },
      { x: "?", y: 1 },
      { x: 1, y: 1 },
    ]);
    assert.deepEqual([...value].map(Number.isNaN), [true, true, false]);
  });

  it("sum up routes over a frame", async () => {
    const frame = frameOn(planGrid(100, 10), (column, row) => (row > 4 && column >= 50 ? NaN : column + 0.5));
    const line = (...coordinates) => ({ type: "LineString", coordinates });
    const routes = named({ bent: line([10, 6], [40, 6], [40, 9]), gappy: line([40, 1], [60, 1]) });
    const places = await readPlaces(routes, frame.grid, { step: 0.25 });
    const [bent, gappy] = routesOf(places, [sampleFrame(frame, places, "bilinear")]);
    const exposure = (40 ** 2 - 10 ** 2) / 2 + 40 * 3;
    assertCells(
      [bent.length, bent.coverage, bent.min, bent.max, bent.exposure, bent.mean],
      [33, 1, 10, 40, exposure, exposure / 33],
    );
    assertCells([gappy.coverage, gappy.mean], [0.5, 45], 0.01);
    assert.deepEqual(places.sites[132], { route: "bent", along: 33, x: 40, y: 9 });
  });

  it("refuse what holds no place, or too many", async () => {
    for (const [points, problem, options = {}] of [
      ["a,b\n1,2\n", /no lon and lat, or x and y/],
      ["", /there are no points/],
      ["id,x,y\n", /there are no points/],
      [{ lon: 1, lat: 2 }, /the grid is a plan/],
      [polygon(box(0, 0, 1, 1)), /polygons are for zones/],
      [[{ x: 1, y: 1 }], /two different points/, { route: true }],
      [
        {
          type: "LineString",
          coordinates: [
            [0, 0],
            [1e9, 0],
          ],
        },
        /limit of 250,000 probes.*longer step/,
      ],
    ]) {
      await assert.rejects(readPlaces(points, planGrid(4, 4), options), problem);
    }
  });
});
