import assert from "node:assert/strict";
import fc from "fast-check";
import { Contours } from "../../dist/lib/raster/contours.js";
import { signedArea } from "../../dist/lib/geo/area.js";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { bandOn } from "../support/frames.mjs";

const contoursOf = (columns, rows, values) => new Contours(cellsOf(bandOn({ columns, rows }, values)), columns, rows);
const areaOf = (polygons) => -polygons.flat().reduce((sum, ring) => sum + signedArea(ring), 0);
const cone = (column, row) => Math.hypot(column + 0.5 - 50, row + 0.5 - 50);

describe("contours", () => {
  it("traces a cone's circle as one closed line", () => {
    const [line, ...others] = contoursOf(100, 100, cone).lines(30);
    assert.deepEqual([others, line[0]], [[], line.at(-1)]);
    for (const [x, y] of line) assert.ok(Math.abs(Math.hypot(x - 50, y - 50) - 30) < 0.01);
  });

  it("gives a cone's band as a ring with a hole", () => {
    const band = contoursOf(100, 100, cone).band(10, 30);
    assert.deepEqual([band.length, band[0].length], [1, 2]);
    assert.ok(Math.abs(areaOf(band) / (Math.PI * 800) - 1) < 0.001);
  });

  it("ends lines at the edge of the data and never follows it", () => {
    const gap = (column, row) => column > 60 || cone(column, row) < 5;
    assert.deepEqual(contoursOf(100, 100, (column, row) => (gap(column, row) ? NaN : 20)).lines(10), []);
    const [line, ...others] = contoursOf(100, 100, (column, row) => (gap(column, row) ? NaN : row)).lines(20.5);
    assert.deepEqual(others, []);
    assert.ok(line.every(([, y]) => y === 21));
    assert.deepEqual([line[0][0], line.at(-1)[0]].sort(), [0, 60.5]);
  });

  it("shares the data's area among closed bands, whatever the ties, saddles and gaps", () => {
    const cells = fc.array(fc.constantFrom(0, 1, 1, 2, 3, 0.4, 2.7, NaN), { minLength: 48, maxLength: 48 });
    const property = fc.property(cells, (values) => {
      const has = (column, row) =>
        !Number.isNaN(values[Math.max(0, Math.min(row, 5)) * 8 + Math.max(0, Math.min(column, 7))]);
      let expected = 0;
      for (let row = -1; row < 6; row++) {
        for (let column = -1; column < 8; column++) {
          const whole = has(column, row) && has(column + 1, row) && has(column, row + 1) && has(column + 1, row + 1);
          if (whole) expected += (row < 0 || row === 5 ? 0.5 : 1) * (column < 0 || column === 7 ? 0.5 : 1);
        }
      }
      const contours = contoursOf(8, 6, values);
      const polygons = [contours.band(-Infinity, 1), contours.band(1, 2), contours.band(2, Infinity)].flat();
      for (const ring of polygons.flat()) assert.deepEqual(ring[0], ring.at(-1));
      assert.ok(Math.abs(areaOf(polygons) - expected) < 0.01);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
