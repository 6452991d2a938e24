import assert from "node:assert/strict";
import proj4 from "proj4";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { gridFor } from "../../dist/lib/geo/region.js";
import { Warp } from "../../dist/lib/raster/warp.js";

const mercator = proj4("+proj=merc +a=6378137 +b=6378137 +over");

describe("the warp onto web Mercator", () => {
  const regions = {
    "a city": [13.1, 52.35, 13.7, 52.65],
    "30°N to 60°N": [0, 30, 30, 60],
    "across 180°": [176, -20, -178, -15],
    "across 180°, mostly east of it": [179, 50, -170, 56],
  };
  for (const [name, bounds] of Object.entries(regions)) {
    it(`finds the cell under each pixel: ${name}`, () => {
      const grid = gridFor({ bounds, size: 512 });
      const projection = projectionOf(grid.crs);
      const { width, height, cells, bounds: box } = new Warp(grid, projection);
      assert.ok(box[0] <= bounds[0] && box[0] > bounds[0] - 15 && box[2] > box[0] && box[3] >= bounds[3], `${box}`);
      const [bottom, top] = [box[1], box[3]].map((lat) => mercator.forward([0, lat])[1]);
      for (let pixel = 0; pixel < cells.length; pixel += 97) {
        const lon = box[0] + (((pixel % width) + 0.5) / width) * (box[2] - box[0]);
        const [, lat] = mercator.inverse([0, top - ((Math.floor(pixel / width) + 0.5) / height) * (top - bottom)]);
        const [x, y] = projection.forward(lon, lat);
        const [column, row] = [(x - grid.west) / grid.cell, (grid.north - y) / grid.cell];
        const cell = cells[pixel];
        const off = Math.max(
          Math.abs((cell % grid.columns) + 0.5 - column),
          Math.abs(Math.floor(cell / grid.columns) + 0.5 - row),
        );
        const depth = Math.min(column, row, grid.columns - column, grid.rows - row);
        assert.ok(cell < 0 ? depth < 0.05 : off < 0.55, `pixel ${pixel}`);
      }
      assert.ok(new Set(cells).size > 0.97 * grid.columns * grid.rows);
    });
  }

  it("leaves pixels outside the grid empty", () => {
    const grid = gridFor({ bounds: [0, 30, 30, 60], size: 4 });
    const warp = new Warp(grid, projectionOf(grid.crs));
    const count = grid.columns * grid.rows;
    assert.deepEqual(new Set(warp.pixels(new Uint8ClampedArray(count * 4).fill(9))), new Set([9, 0]));
  });
});
