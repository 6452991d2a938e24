import assert from "node:assert/strict";
import { boundsOf } from "../../dist/lib/geo/bounds.js";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { gridFor } from "../../dist/lib/geo/region.js";

describe("a CRS", () => {
  it("is refused if its maps would lie elsewhere than a GIS draws them", () => {
    assert.throws(() => projectionOf("EPSG:2048"), /crs: must have x to the east/);
    assert.throws(() => projectionOf("EPSG:5513"), /crs: .*give its proj string/);
    assert.throws(() => projectionOf("+proj=utm +zone=32 +nadgrids=BETA2007.gsb"), /crs: cannot use \+nadgrids/);
  });

  it("does without the shift grid that the EPSG table names", () => {
    // From gdaltransform.
    const [x, y] = projectionOf("EPSG:27200").forward(174.78, -41.29);
    assert.ok(Math.hypot(x - 2659068, y - 5989234) < 5);
  });

  it("has bounds that reach a pole in its grid", () => {
    const grid = gridFor({ extent: [-1e6, -1e6, 1e6, 1e6], crs: "EPSG:3031", size: 8 });
    const [west, south, east, north] = boundsOf(grid, projectionOf(grid.crs));
    assert.deepEqual([west, south, east, Math.round(north)], [-180, -90, 180, -77]);
  });
});
