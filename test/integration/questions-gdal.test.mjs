import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { gridFor } from "../../dist/lib/geo/region.js";
import { Field } from "../../dist/lib/library.js";
import { seededRandom } from "../../dist/lib/simulate/random.js";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { chain, sink } from "../support/flow.mjs";
import { frameOn } from "../support/frames.mjs";
import { cellsIn, gdal, info, select, store } from "../support/gdal.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { box, named, polygon, star } from "../support/shapes.mjs";

const THRESHOLD = 12;
const scratch = (name) => join(scratchFolder(), name);
const hills = (column, row) => 10 + 6 * Math.sin(column / 11) * Math.cos(row / 13) + row / 50;
const near = (actual, expected, share, what) =>
  assert.ok(Math.abs(actual - expected) <= share * Math.abs(expected), `${what}: ${actual} is not ${expected}`);

describe("on the same GeoTIFF, GDAL agrees with", () => {
  const grid = gridFor({ bounds: [140.2, 37.1, 141.1, 37.75], size: 200 });
  const random = seededRandom(7, "noise");
  let path;
  before(async () => {
    const holed = (column, row) => (Math.hypot(column - 60, row - 120) < 15 ? NaN : hills(column, row));
    path = await store(frameOn(grid, holed), { format: "geotiff" });
  });
  afterEach(unloadFlow);

  it("the figures of each zone", async () => {
    const zones = named({
      ragged: polygon(star([140.8, 37.5], 0.05, 0.15, random, 40)),
      "with a hole": polygon(star([140.5, 37.55], 0.1, 0.15, random), star([140.5, 37.55], 0.02, 0.05, random)),
      "partly without data": polygon(star([140.45, 37.3], 0.08, 0.12, random)),
      "over the edge": polygon(box(141, 37.2, 141.2, 37.3)),
      islands: {
        type: "MultiPolygon",
        coordinates: [140.3, 140.7].map((lon) => [star([lon, 37.2], 0.02, 0.06, random)]),
      },
    });
    const flow = await loadFlow(chain({ id: "it", type: "field-zones", zones, threshold: THRESHOLD }, sink("out")));
    flow.send("it", { payload: readFileSync(path) });
    const { payload: rows } = await flow.messages("out").next();

    // GeoJSON's edges are straight in degrees, and GDAL projects only the corners that it is given.
    const [outlines, square] = [scratch("zones.geojson"), grid.cell ** 2];
    gdal("ogr2ogr", ["-segmentize", "0.001", "-t_srs", grid.crs, outlines, "/vsistdin/"], JSON.stringify(zones));
    const { west, north, cell, columns } = grid;
    const wider = [west, north - grid.rows * cell, west + (columns + 50) * cell, north].map(String);
    assert.equal(rows.length, 5);
    for (const row of rows) {
      const [cut, burnt] = [scratch("cut.tif"), scratch("burnt.tif")];
      const only = `name = '${row.zone}'`;
      const lattice = ["-q", "-te", ...wider, "-tr", String(cell), String(cell)];
      gdal("gdalwarp", [...lattice, "-cutline", outlines, "-cwhere", only, path, cut]);
      gdal("gdal_rasterize", [...lattice, "-burn", "1", "-ot", "Float32", "-where", only, outlines, burnt]);
      const figures = info(cut, "-stats").bands[0].metadata[""];
      const theirs = { min: "MINIMUM", max: "MAXIMUM", mean: "MEAN", stdDev: "STDDEV" };
      for (const [name, key] of Object.entries(theirs))
        near(row[name], Number(figures[`STATISTICS_${key}`]), 1e-9, `${row.zone} ${name}`);

      const values = cellsIn(cut).filter(Number.isFinite).sort();
      const all = cellsIn(burnt).filter(Boolean).length;
      assert.deepEqual(
        [row.cells, row.area, row.coverage, row.areaAbove],
        [values.length, all * square, values.length / all, values.filter((value) => value > THRESHOLD).length * square],
        row.zone,
      );
      for (const percent of [50, 95]) {
        const rank = ((values.length - 1) * percent) / 100;
        const [lower, upper] = [values[Math.floor(rank)], values[Math.ceil(rank)]];
        near(row.percentiles[`p${percent}`], lower + (upper - lower) * (rank % 1), 1e-9, `${row.zone} p${percent}`);
      }
    }
    assert.equal(rows.filter(({ coverage }) => coverage < 0.9).length, 2);
  });

  it("the areas of the regions above a threshold", async () => {
    const whole = await store(frameOn(grid, hills), { format: "geotiff" });
    const bands = scratch("bands.geojson");
    const parts = scratch("parts.geojson");
    gdal("gdal_contour", ["-q", "-p", "-amin", "low", "-fl", String(THRESHOLD), whole, bands]);
    gdal("ogr2ogr", ["-explodecollections", "-where", `low = ${THRESHOLD}`, parts, bands]);
    const theirs = select(parts, "ST_Area(geometry) AS area FROM contour ORDER BY area DESC");
    const [field] = await Field.read(readFileSync(whole));
    const ours = field.above(THRESHOLD).features;
    assert.ok(ours.length > 3);
    assert.equal(ours.length, theirs.length);
    ours.forEach(({ properties }, i) => near(properties.area, theirs[i].area, 1e-3, `region ${i}`));
  });

  it("probes", async () => {
    const points = Array.from({ length: 500 }, () => [140.21 + 0.88 * random(), 37.12 + 0.62 * random()]);
    const csv = scratch("points.csv");
    writeFileSync(csv, ["lon,lat", ...points].join("\n"));
    const { stdout } = await runCli(["probe", path, "--points", csv]);
    const ours = parse(stdout, { columns: true }).map(({ value }) => Math.fround(value || NaN));
    const lines = points.map((point) => `${point.join(" ")}\n`).join("");
    const theirs = gdal("gdallocationinfo", ["-valonly", "-wgs84", path], lines).trim().split("\n");
    assert.deepEqual(ours, theirs.map(Math.fround));
    assert.ok(ours.some(Number.isNaN));
  });

  it("a field resampled onto another projection", async () => {
    const other = gridFor({ bounds: [140.3, 37.2, 141, 37.65], size: 300, crs: "EPSG:32653" });
    const warped = await store(
      frameOn(other, () => NaN),
      { format: "geotiff" },
    );
    gdal("gdalwarp", ["-q", "-r", "bilinear", "-et", "0", path, warped]);
    const [a] = await Field.read(readFileSync(path));
    const ours = Field.combine("a + b", { a, b: frameOn(other, () => 0) }).cells();
    const theirs = cellsIn(warped);
    assert.deepEqual([...ours].map(Number.isNaN), [...theirs].map(Number.isNaN));
    ours.forEach((value, cell) => Number.isNaN(value) || near(value, theirs[cell], 1e-4, `cell ${cell}`));
  });
});
