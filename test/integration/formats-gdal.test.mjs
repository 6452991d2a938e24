import assert from "node:assert/strict";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { gridFor } from "../../dist/lib/geo/region.js";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { seededRandom } from "../../dist/lib/simulate/random.js";
import { bandOn, frameOn, movieOf, NOON, planGrid } from "../support/frames.mjs";
import { cellsIn, gdal, info, select, store } from "../support/gdal.mjs";

describe("GDAL reads", () => {
  for (const format of ["geotiff", "asc"]) {
    it(`a plan's ${format} the right way up, with no shift and no CRS`, async () => {
      const path = await store(frameOn(planGrid(1, 2), [10, 0]), { format });
      const { geoTransform, coordinateSystem, bands } = info(path);
      assert.deepEqual([geoTransform, coordinateSystem, bands[0].type], [[0, 1, 0, 2, 0, -1], undefined, "Float32"]);
      assert.deepEqual([...cellsIn(path)], [10, 0]);
    });
  }

  it("a movie as tiled, compressed bands with their times", async () => {
    const grid = gridFor({ bounds: [140.2, 37.1, 141.1, 37.75], size: 300 });
    const frames = [0, 1].map((step) =>
      frameOn(grid, (column, row) => (column === row ? NaN : Math.sin(column + step) * row), {
        end: NOON + step * 60_000,
        sensorType: "<µ> &amp;",
        bands: { age: bandOn(grid, () => step) },
      }),
    );
    const path = await store(movieOf(frames), { format: "geotiff" });
    const { bands, metadata } = info(path);
    assert.deepEqual([metadata.IMAGE_STRUCTURE.COMPRESSION, metadata[""].SENSOR_TYPE], ["DEFLATE", "<µ> &amp;"]);
    const times = ["2024-05-01T12:00:00Z", "2024-05-01T12:01:00Z"];
    assert.deepEqual(
      bands.map(({ description, metadata, block, noDataValue }) => [
        description,
        metadata[""].TIME,
        block,
        noDataValue,
      ]),
      ["value", "age"].flatMap((band) => times.map((time) => [`${band} ${time}`, time, [256, 256], "NaN"])),
    );
    const planes = ["value", "age"].flatMap((band) => frames.map(({ bands }) => bands[band]));
    assert.deepEqual(cellsIn(path), cellsOf(Buffer.concat(planes)));
  });

  const london = [-0.5, 51.3, 0.3, 51.7];
  const regions = [
    [[140.2, 37.1, 141.1, 37.75]],
    [[176, -20, -178, -15]],
    [[0, 30, 30, 60]],
    [london, "EPSG:27700"],
    [london, "EPSG:3035"],
    [[18, -34, 19, -33], "+proj=utm +zone=34 +south +datum=WGS84"],
    [london, "+proj=tmerc +lat_0=49 +lon_0=-2 +k_0=0.9996 +x_0=400000 +y_0=-100000 +ellps=GRS80 +units=m"],
    [london, "+proj=lcc +lat_1=44 +lat_2=49 +lat_0=46.5 +lon_0=3 +x_0=700000 +y_0=6600000 +ellps=GRS80 +towgs84=0,0,0"],
    [london, "+proj=lcc +lat_1=50 +lat_0=50 +lon_0=3 +k_0=0.999 +datum=WGS84"],
    [london, "+proj=aea +lat_1=43 +lat_2=62 +lat_0=30 +lon_0=10 +x_0=5 +y_0=7 +datum=WGS84"],
    [london, "+proj=aeqd +lat_0=51 +lon_0=1 +datum=WGS84"],
    [london, "+proj=sterea +lat_0=52 +lon_0=5 +k=0.9999 +x_0=155000 +y_0=463000 +datum=WGS84"],
    [london, "+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-45 +datum=WGS84"],
    [london, "+proj=tmerc +lat_0=49 +lon_0=-2 +ellps=airy +towgs84=446.448,-125.157,542.06,0.15,0.247,0.842,-20.489"],
  ];
  for (const [bounds, crs] of regions) {
    const grid = gridFor({ bounds, crs, size: 20 });
    it(`a GeoTIFF's place in ${grid.crs}`, async () => {
      const path = await store(
        frameOn(grid, () => 1),
        { format: "geotiff" },
      );
      const [lon, lat] = gdal("gdaltransform", ["-t_srs", "EPSG:4326", path], "3.5 2.5").split(" ").map(Number);
      const [x, y] = projectionOf(grid.crs).forward(lon, lat);
      const metres = Math.hypot(x - grid.west - 3.5 * grid.cell, y - grid.north + 2.5 * grid.cell);
      // GDAL may know a better datum shift for a national grid.
      assert.ok(metres < (crs === "EPSG:27700" ? 5 : 0.01), `${metres} m off`);
    });
  }

  const places = {
    "on a plan": { extent: [0, 0, 60, 40] },
    "in a city": { bounds: [13.1, 52.35, 13.7, 52.65] },
    "across 180°": { bounds: [179.5, -17, -179.2, -16] },
  };
  for (const [name, region] of Object.entries(places)) {
    const grid = gridFor({ ...region, size: 60 });
    const onPlan = grid.crs === "plan";
    const inMetres = onPlan ? "geometry" : `ST_Transform(geometry, ${grid.crs.slice(5)})`;
    const layer = (format) => `FROM "map.${format}"`;

    it(`valid bands of a rough field with ties and gaps ${name}`, async () => {
      const random = seededRandom(1, name);
      const frame = frameOn(grid, () => (random() < 0.05 ? NaN : Math.floor(random() * 8) / 2));
      const path = await store(frame, { format: "isobands", breaks: "1,2,3" });
      const columns =
        "ST_IsValid(geometry) AS valid, ST_IsPolygonCCW(geometry) AS wound, ST_MaxX(geometry) <= 180 AS cut";
      assert.deepEqual(select(path, `${columns} ${layer("isobands")}`), Array(4).fill({ valid: 1, wound: 1, cut: 1 }));
      assert.match(gdal("ogrinfo", ["-so", "-al", path]), onPlan ? /ENGCRS\["plan"/ : /ID\["EPSG",4326\]/);
    });

    it(`a cone's areas and circles ${name}`, async () => {
      const frame = frameOn(grid, (column, row) => (column > 52 ? NaN : Math.hypot(column - 28, row - 20)));
      const near = (found, expected) => assert.ok(Math.abs(found / expected - 1) < 0.005, `${found} for ${expected}`);
      const bands = await store(frame, { format: "isobands", breaks: "10,18" });
      const [{ area }] = select(bands, `ST_Area(${inMetres}) AS area ${layer("isobands")} WHERE min = 10`);
      near(area, Math.PI * (18 ** 2 - 10 ** 2) * grid.cell ** 2);
      const lines = select(
        await store(frame, { format: "contours", breaks: "-5,10,18" }),
        `level, ST_Length(${inMetres}) AS length ${layer("contours")}`,
      );
      assert.equal(lines.length, 2);
      for (const { level, length } of lines) near(length, 2 * Math.PI * level * grid.cell);
    });
  }
});
