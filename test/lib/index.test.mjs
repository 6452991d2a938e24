import assert from "node:assert/strict";
import { gridFor } from "../../dist/lib/geo/region.js";
import { shellList } from "../../dist/lib/index/shell-list.js";
import { SpatialField } from "../../dist/lib/library.js";
import { randomFrom, testEngine, valuesOf } from "../support/engine.mjs";

describe("the shell list", () => {
  it("lists each bucket once, nearest shell first, and only grows at its end", () => {
    const small = shellList();
    const large = shellList(2 * small.reach);
    const pairs = ({ columns, rows }) => [...columns].map((column, i) => `${column},${rows[i]}`);
    assert.equal(pairs(large)[0], "0,0");
    assert.equal(new Set(pairs(large)).size, large.gaps.length);
    assert.deepEqual(large.gaps, large.gaps.toSorted());
    assert.deepEqual(pairs(large).slice(0, small.gaps.length), pairs(small));
  });
});

describe("a region", () => {
  it("gets its UTM zone, or a local projection where UTM would distort", () => {
    const crs = (bounds) => gridFor({ bounds, size: 512 }).crs;
    assert.equal(crs([140, 37, 141, 38]), "EPSG:32654");
    assert.equal(crs([-71, -34, -70, -33]), "EPSG:32719");
    assert.equal(crs([179, -18, -178, -16]), "EPSG:32701");
    assert.match(crs([-10, 35, 30, 60]), /laea \+lat_0=47.5 \+lon_0=10 /);
  });

  it("is anchored in the north-west and rounded up to whole cells", () => {
    const grid = gridFor({ extent: [0, 0, 0.7, 0.25], cell: 0.1, size: 512 });
    assert.deepEqual(grid, { crs: "plan", west: 0, north: 0.25, cell: 0.1, columns: 7, rows: 3 });
  });

  for (const [options, message] of [
    [{}, /bounds: set the region/],
    [{ bounds: "10,50,9,51" }, /across 180°.*limit is 5000km/],
    [{ bounds: "10,51,11,50" }, /bounds: must be west,south,east,north/],
    [{ bounds: "10,50,11,51", crs: "EPSG:4326" }, /crs: must be in metres/],
    [{ bounds: "10,50,11,51", crs: "EPSG:1" }, /crs: EPSG:1 is not in/],
    [{ extent: "0,0,1e6,1e6", cell: "1" }, /cell: .*limit is 8192/],
    [{ extent: "0,0,1,1", lateness: "5" }, /lateness: must be a duration with its unit/],
  ]) {
    it(`names the bad setting in ${JSON.stringify(options)}`, () =>
      assert.throws(() => new SpatialField(options), message));
  }
});

describe("the index", () => {
  it("says what is wrong with each unusable reading, and keeps the rest", () => {
    const field = testEngine({ bounds: "13,52,14,53", clock: "replay" });
    const good = { time: 0, lon: 13.4, lat: 52.5, value: 1 };
    const changes = [
      { value: NaN },
      { value: 1e39 },
      { time: 1e18 },
      { lat: 91 },
      { lon: 52.5, lat: 13.4 },
      { lon: 0, lat: 0 },
      {},
    ];
    const rejects = field.insert(changes.map((change) => ({ ...good, ...change })));
    assert.deepEqual(
      rejects.map(({ code }) => code),
      ["bad-value", "bad-value", "bad-time", "bad-position", "outside-region", "outside-region"],
    );
    assert.match(rejects[4].reason, /swapped/);
    assert.equal(field.engine.index.count, 1);
  });

  it("counts a wandering GPS position once on a fine grid", async () => {
    const field = testEngine({ bounds: "13,52,13.0001,52.0001", cell: "1m", clock: "replay" });
    field.insert([1, 2, 3].map((i) => ({ id: "a", time: i, lon: 13 + i * 2e-5, lat: 52.00005, value: i })));
    assert.deepEqual(new Set(valuesOf(await field.evaluate({ window: "1s" }, 3))), new Set([3]));
  });

  it("counts a reading once however far apart its copies come, with the id as a number or as text", async () => {
    const field = testEngine({ extent: "0,0,100,100", size: 4, clock: "replay" });
    const random = randomFrom(3);
    const readings = Array.from({ length: 50_000 }, (_, i) => ({
      id: i % 70,
      time: 1 + random() * 999,
      x: random() * 100,
      y: 5,
      value: 1,
    }));
    field.insert(readings);
    field.insert(readings.toReversed().map((reading) => ({ ...reading, id: String(reading.id) })));
    const frame = await field.evaluate({ window: "1s" }, 1000);
    assert.equal(frame.readings, 50_000);
    assert.equal(new Set(frame.sensors.ids).size, 70);
  });

  it("reuses the memory of expired panes and the codes of sensors that are gone", async () => {
    const field = testEngine({ extent: "0,0,100,100", size: 2, clock: "replay" });
    const { rasters } = field.watch({ window: "4s", slide: "1s", dots: 10 });
    const bytes = [];
    for (let second = 0; second < 60; second++) {
      field.insert(
        Array.from({ length: 3000 }, (_, i) => ({
          id: `${second}-${i}`,
          time: second * 1000 + 1 + i / 4,
          x: i / 30,
          y: 5,
          value: second,
        })),
      );
      await field.drained();
      bytes.push(field.engine.index.bytes);
    }
    assert.equal(bytes[59], bytes[20]);
    assert.ok(field.engine.index.series.get("").sensors.size < 70_000);
    for (const { sensors } of rasters) {
      const rows = new Float64Array(new Uint8Array(sensors.rows).buffer);
      sensors.ids.forEach((id, i) => assert.equal(id, `${rows[4 * i + 3]}-${Math.round(rows[4 * i] * 30)}`));
    }
  });
});
