import assert from "node:assert/strict";
import fc from "fast-check";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { gridFor } from "../../dist/lib/geo/region.js";
import { Field } from "../../dist/lib/library.js";
import { centreX, centreY } from "../../dist/lib/model/grid.js";
import { assertCells, randomFrom } from "../support/engine.mjs";
import { frameOn, movieOf, NOON, planGrid, write } from "../support/frames.mjs";
import { box, polygon, star, within } from "../support/shapes.mjs";

const fieldOf = (grid, value) =>
  new Field(frameOn(grid, (column, row) => value(centreX(grid, column), centreY(grid, row))));
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual / expected - 1) < tolerance, `${actual} is not ${expected}`);

describe("a field", () => {
  it("has the statistics of the cells whose centres are in a zone", () =>
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 2 ** 30 }), fc.constantFrom(2, 1000), (seed, levels) => {
        const random = randomFrom(seed);
        const field = fieldOf(planGrid(30, 20), () => (random() < 0.1 ? NaN : Math.floor(random() * levels) - 1));
        const at = [random() * 30, random() * 20];
        const rings = [star(at, 6, 12, random), star(at, 1, 3, random)];
        const centres = Array.from({ length: 60 * 50 }, (_, i) => [(i % 60) - 14.5, Math.floor(i / 60) - 14.5]);
        const inside = centres.filter((centre) => within([rings], ...centre));
        const values = inside
          .map(([x, y]) => field.valueAt({ x, y }))
          .filter((value) => value !== null)
          .sort((a, b) => a - b);
        const rank = (p) => ((values.length - 1) * p) / 100;
        const percentile = (p) =>
          values[Math.floor(rank(p))] * (1 - (rank(p) % 1)) + values[Math.ceil(rank(p))] * (rank(p) % 1);

        const found = field.statistics({ within: polygon(...rings), threshold: 0, percentiles: [0, 37.5, 100, 50] });
        assertCells(
          [
            found.area,
            found.coverage,
            found.min,
            found.max,
            found.mean,
            found.areaAbove,
            found.areaBelow,
            ...Object.values(found.percentiles),
          ],
          [
            inside.length,
            values.length / inside.length,
            values[0],
            values.at(-1),
            values.reduce((a, b) => a + b) / values.length,
            values.filter((value) => value > 0).length,
            values.filter((value) => value < 0).length,
            ...[0, 37.5, 100, 50].map(percentile),
          ],
          1e-12,
        );
        assert.equal(field.clip(polygon(...rings)).statistics().mean, found.mean);
      }),
      { seed: 6, numRuns: 25 },
    ));

  it("gives zones that touch no cell in common, a tiny zone its cell, and a zone without data nulls", () => {
    const field = fieldOf(planGrid(4, 4), (x, y) => (y > 3 ? NaN : x));
    const cells = (...ring) => field.statistics({ within: polygon(ring) }).cells;
    assert.equal(cells([0, 0], [4, 0], [4, 4]) + cells([0, 0], [4, 4], [0, 4]), 12);
    assert.equal(field.statistics({ within: polygon(box(2.1, 1.1, 2.2, 1.2)) }).mean, 2.5);
    for (const ring of [box(0, 3, 4, 4), box(50, 50, 60, 60)]) {
      const { max, coverage, areaAbove, percentiles } = field.statistics({ within: polygon(ring), threshold: 1 });
      assert.deepEqual([max, coverage, areaAbove, percentiles.p50], [null, 0, null, null]);
    }
  });

  it("measures the areas of cones as geometry does", () => {
    const grid = { ...planGrid(400, 300), cell: 10, north: 3000 };
    const cone = (x, y, [cx, cy], height) => height - Math.hypot(x - cx, y - cy) / 10;
    const field = fieldOf(grid, (x, y) => Math.max(cone(x, y, [1205, 1505], 100), cone(x, y, [3205, 805], 60)));
    const [large, small] = [800, 400].map((radius) => Math.PI * radius ** 2);
    near(field.statistics({ threshold: 20 }).areaAbove, large + small, 0.003);
    const regions = field.above(20).features.map(({ properties }) => properties);
    assert.deepEqual(
      regions.map(({ peak, peakAt }) => [peak, peakAt]),
      [
        [100, { x: 1205, y: 1505 }],
        [60, { x: 3205, y: 805 }],
      ],
    );
    near(regions[0].area, large, 0.0005);
    near(regions[1].area, small, 0.0005);
    const [rest] = field.below(20).features;
    assert.equal(rest.geometry.coordinates[0].length, 3);
    near(rest.properties.area, 12e6 - large - small, 0.0005);
  });

  it("finds a peak that lies at the edge of the data", () => {
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const field = fieldOf(planGrid(9, 9), (x, y) =>
        Math.max(Math.abs(x - 4.5), Math.abs(y - 4.5)) > 2 ? NaN : (x - 4.5) * dx + (y - 4.5) * dy,
      );
      assert.equal(field.above(0.5).features[0].properties.peak, 2);
    }
  });

  it("combines fields on different grids and projections, and carries no data", () => {
    const fine = gridFor({ bounds: [11.5, 50, 12.5, 50.6], crs: "EPSG:32632", size: 60 });
    const coarse = gridFor({ bounds: [11, 49.7, 12.2, 51], crs: "EPSG:32633", size: 40 });
    const latitude = (grid) => fieldOf(grid, (x, y) => projectionOf(grid.crs).inverse(x, y)[1]);
    const gap = Field.combine("abs(b - a)", { a: latitude(fine), b: latitude(coarse) }, { result: "gap" });
    assert.deepEqual([gap.grid, gap.frame.sensorType], [fine, "gap"]);
    assert.ok(gap.statistics({ within: polygon(box(11.5, 50, 12.1, 50.6)) }).max < 2e-5);
    assert.equal(gap.valueAt({ lon: 12.45, lat: 50.3 }), null);
    assert.throws(
      () => Field.combine("a + b", { a: gap, b: fieldOf(planGrid(1, 1), () => 1) }),
      /a plan has no place on Earth/,
    );

    const a = frameOn(planGrid(4, 1), [2, NaN, 0, 1e-30]);
    assert.deepEqual([...Field.combine("1 / a / a", { a }).cells()], [0.25, NaN, NaN, NaN]);
    assert.throws(() => Field.combine("a + toString", { a }), /"toString", which is not among the fields/);
  });

  it("is read from a stored movie", async () => {
    const frames = [1, 2].map((n) => frameOn(planGrid(2, 1), [n, NaN], { end: NOON + n * 60_000 }));
    const [{ bytes }] = await write(movieOf(frames), { format: "geotiff" });
    const fields = await Field.read(bytes);
    assert.deepEqual(
      fields.map((field) => [field.time - NOON, field.valueAt({ x: 0.2, y: 0.2 })]),
      [
        [60_000, 1],
        [120_000, 2],
      ],
    );
    assert.throws(() => fields[0].valueAt({ lon: 1, lat: 1 }), /needs x and y/);
    assert.throws(() => fields[0].valueAt({ x: null, y: null }), /as numbers/);
    assert.throws(() => fields[0].cells("age"), /no band "age"/);
  });
});
