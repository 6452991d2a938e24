import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { bruteForce, usableReadings } from "../support/brute-force.mjs";
import { scratchFolder } from "../support/cli.mjs";
import { assertCells, randomFrom, testEngine, valuesOf } from "../support/engine.mjs";
import { box, polygon, star, within } from "../support/shapes.mjs";

const centres = ({ west, north, cell, columns, rows }) =>
  Array.from({ length: columns * rows }, (_, i) => [
    west + ((i % columns) + 0.5) * cell,
    north - (Math.floor(i / columns) + 0.5) * cell,
  ]);

const conditions = {
  "": () => true,
  "value < 40": (r) => r.value < 40,
  "sensor.val NOT BETWEEN 20 AND 70": (r) => r.value < 20 || r.value > 70,
  "id IN (1, 's2', s4, nobody)": (r) => ["1", "s2", "s4"].includes(r.id),
  "id != s2 and not value in (1, 2, 3)": (r) => r.id !== "s2" && ![1, 2, 3].includes(r.value),
  "INSIDE(@mask)": (r, inside) => inside,
  "not inside(@mask, sensor.loc) or (id = 1 and val > 50)": (r, inside) => !inside || (r.id === "1" && r.value > 50),
  "value > 1000": () => false,
};

describe("masks and conditions", () => {
  it("equal brute force on the readings that pass, in the cells that are inside", () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 2 ** 30 }),
        fc.constantFrom(...Object.keys(conditions)),
        fc.constantFrom([9, 7], [70, 40]),
        fc.record({
          k: fc.constantFrom(1, 4, "all"),
          radius: fc.constantFrom(Infinity, 6),
          repeats: fc.constantFrom("nearest", "all"),
        }),
        async (seed, where, [w, h], rules) => {
          const random = randomFrom(seed);
          // Few sites, so that a filter often takes the repeat that would have been kept.
          const sites = Array.from({ length: 25 }, (_, i) => ({
            id: ["1", "s2", "s3", "s4", undefined][i % 5],
            x: (random() * 1.4 - 0.2) * w,
            y: (random() * 1.4 - 0.2) * h,
          }));
          const readings = Array.from({ length: 90 }, (_, i) => ({
            ...sites[Math.floor(random() * sites.length)],
            time: i * 700,
            value: Math.floor(random() * 100),
          }));
          const polygons = [0, 1].map(() => {
            const at = [random() * w, random() * h];
            return [star(at, h * 0.4, h * 0.8, random), star(at, h * 0.1, h * 0.25, random)];
          });
          const field = testEngine({ extent: [0, 0, w, h], cell: 1, clock: "replay" });
          field.insert(readings);
          const mask = { type: "MultiPolygon", coordinates: polygons };
          const radius = rules.radius < Infinity ? rules.radius : "";
          const frame = await field.evaluate({ ...rules, radius, window: "1min", anisotropy: 5, mask, where }, 60_000);

          const passing = readings.filter((r) => conditions[where](r, within(polygons, r.x, r.y)));
          const view = { ...rules, start: 0, end: 60_000, centre: 60_000, anisotropy: 5000 };
          const { value } = bruteForce(passing, frame.grid, view);
          assertCells(
            valuesOf(frame),
            centres(frame.grid).map((at, i) => (within(polygons, ...at) ? value[i] : NaN)),
          );
          const counted = usableReadings(passing, frame.grid, { ...view, repeats: "all" });
          assert.equal(frame.readings, counted.length);
          assert.equal(frame.sensors.total, new Set(counted.map((r) => r.id ?? r.x)).size);
        },
      ),
      { seed: 3, numRuns: 80 },
    ));

  for (const [name, bounds, mask, inside] of [
    [
      "a hole",
      [0, 50, 20, 60],
      polygon(box(2, 52, 18, 58), box(5, 54, 9, 56)),
      (lon, lat) => lon > 2 && lon < 18 && lat > 52 && lat < 58 && !(lon > 5 && lon < 9 && lat > 54 && lat < 56),
    ],
    [
      "a ring across 180°",
      [177, -20, -177, -15],
      polygon(box(178, -19, -179, -16)),
      (lon, lat) => (lon > 178 || lon < -179) && lat > -19 && lat < -16,
    ],
    [
      "a ring cut at 180°",
      [177, -20, -177, -15],
      { type: "MultiPolygon", coordinates: [[box(178, -19, 180, -16)], [box(-180, -19, -179, -16)]] },
      (lon, lat) => (lon > 178 || lon < -179) && lat > -19 && lat < -16,
    ],
    ["half the world", [10, 50, 12, 52], polygon(box(-180, -90, 180, 51)), (_, lat) => lat < 51],
  ]) {
    it(`follow edges that are straight in degrees: ${name}`, async () => {
      const field = testEngine({ bounds, size: 48, clock: "replay" });
      field.insert([{ lon: bounds[0], lat: bounds[1], time: 1, value: 5 }]);
      const frame = await field.evaluate({ window: "1min", mask }, 1);
      const { inverse } = projectionOf(frame.grid.crs);
      const values = valuesOf(frame);
      const wrong = centres(frame.grid).filter((at, i) => inside(...inverse(...at)) !== (values[i] === 5));
      assert.ok(wrong.length <= 1, `${wrong.length} cells differ`);
      assert.ok(values.includes(5) && values.includes(NaN));
    });
  }

  it("read a mask's file anew for each query, and keep its polygons out of what is logged", async () => {
    const mask = join(scratchFolder(), "mask.geojson");
    const field = testEngine({ extent: "0,0,2,1", cell: 1 }, { start: 1000 });
    field.insert([0.5, 1.5].map((x) => ({ time: 1000, x, y: 0.5, value: x })));
    const query = { window: "1min", slide: "1s", mask, where: "INSIDE(@mask)" };
    const watchOn = (west) => (
      writeFileSync(mask, JSON.stringify(polygon(box(west, 0, west + 1, 1)))),
      field.watch(query)
    );
    const [left, right] = [watchOn(0), watchOn(1)];
    field.setTime(4000);
    await field.drained();
    assertCells(valuesOf(left.rasters.at(-1)), [0.5, NaN]);
    assertCells(valuesOf(right.rasters.at(-1)), [NaN, 1.5]);
    assert.doesNotMatch(JSON.stringify(field.engine.state()), /mask|where/);
    await field.close();
  });

  it("name what is wrong with them", async () => {
    const field = testEngine({ bounds: [13, 52, 14, 53], clock: "replay" });
    for (const [options, problem] of [
      [{ mask: "{" }, /mask: the GeoJSON is not valid JSON/],
      [{ mask: { type: "Point", coordinates: [1, 2] } }, /mask: the GeoJSON holds no Polygon/],
      [
        {
          mask: polygon([
            [1, 2],
            [1, "x"],
            [3, 4],
          ]),
        },
        /not two numbers/,
      ],
      [{ mask: polygon(box(52, 13, 53, 14)) }, /mask: lies wholly outside/],
      [{ mask: polygon(box(35, 139, 36, 140)) }, /mask: .*latitudes beyond 90/],
      [{ mask: "no-such-file.geojson" }, /mask: cannot read "no-such-file.geojson"/],
      [{ where: "inside(@mask)" }, /mask: is not set/],
      [{ where: "inside(@Japan)" }, /where: line 1, column 8: expected @mask/],
      [{ where: "type = pm25" }, /never blends types/],
      [{ where: "id > 3" }, /expected =, != or IN/],
      [{ where: "valve > 3" }, /unknown name "valve"; expected value/],
    ]) {
      await assert.rejects(async () => field.evaluate(options, 1), problem);
    }
  });
});
