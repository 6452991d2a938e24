// Small inputs of the kinds that interpolation tools are known to get wrong, through each way into the product.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { flagOf } from "../../dist/lib/cli/command.js";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { gridFor } from "../../dist/lib/geo/region.js";
import { SpatialField } from "../../dist/lib/library.js";
import { cellAt } from "../../dist/lib/model/grid.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { regionSettings } from "../../dist/lib/settings/region.js";
import { parseAsc } from "../support/asc.mjs";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { assertCells, testEngine, valuesOf } from "../support/engine.mjs";
import { chain, sink } from "../support/flow.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { read } from "../support/reader.mjs";

const MINUTE = 60_000;
const END = Date.parse("2024-05-01T10:01:00Z");
const AROUND_ORIGIN = { extent: "-10.5,-10.5,10.5,10.5", cell: 1 };

const plan = (...rows) => rows.map(([x, y, value, time = END, id]) => ({ x, y, value, time, id }));
const earth = (...rows) => rows.map(([lon, lat, value]) => ({ lon, lat, value, time: END }));
const corners = plan([1, 1, 10], [1, -1, 10], [-1, 1, 10], [-1, -1, 10]);
const nearAndFar = plan([9, 0, 100], [8, 0, 100], [1, 0, 10], [-1, 0, 20]);
const cluster = plan(...Array.from({ length: 100 }, (_, i) => [(i % 10) / 10, Math.floor(i / 10) / 10, 20]));

/** `cells` is the whole raster, `everywhere` each cell, and `at` lists [x or lon, y or lat, value, tolerance]. */
const cases = {
  "north is the first row": {
    region: { extent: "0,0,1,2", cell: 1 },
    readings: plan([0.5, 1.5, 10], [0.5, 0.5, 0]),
    cells: [10, 0],
    origin: [0, 2],
  },
  "north is the first row below the axes": {
    region: { extent: "-2,-2,0,0", cell: 1 },
    readings: plan([-1.5, -0.5, 1], [-0.5, -0.5, 2], [-1.5, -1.5, 3], [-0.5, -1.5, 4]),
    cells: [1, 2, 3, 4],
    origin: [-2, 0],
  },
  "a cell is estimated at its centre": {
    region: { extent: "0,0,2,1", cell: 1 },
    readings: plan([0.5, 0.5, 1], [1.5, 0.5, 3]),
    cells: [1, 3],
    origin: [0, 1],
  },
  "an extent of part cells keeps its north-west corner": {
    region: { extent: "0,0.5,3,2", cell: 2 },
    readings: plan([1, 1, 1], [3, 1, 3]),
    cells: [1, 3],
    origin: [0, 2],
  },
  "the nearest k count, not the first k": { readings: nearAndFar, query: { k: 2 }, at: [[0, 0, 15]] },
  "the nearest k count in the other order": { readings: nearAndFar.toReversed(), query: { k: 2 }, at: [[0, 0, 15]] },
  "the nearest reading may be in the next cell": {
    region: { extent: "-5,-5,15,5", cell: 10 },
    readings: plan([4.9, 4.9, 100], [5.1, 0, 1]),
    query: { k: 1 },
    at: [[0, 0, 1]],
  },
  "a missing value is not 0": {
    readings: [
      ...corners,
      ...[null, "", "n/a", "unavailable", NaN, " ", false].flatMap((value) => plan([0, 0, value])),
    ],
    everywhere: 10,
    rejects: 7,
  },
  "a missing position is not 0": {
    readings: [...corners, ...plan([null, 0, 99], [0, "", 99])],
    everywhere: 10,
    rejects: 2,
  },
  "a real 0 counts, at the origin of a plan too": { readings: [...corners, ...plan([0, 0, 0])], at: [[0, 0, 0]] },
  "no data is not 0": {
    region: { extent: "0,0,3,1", cell: 1 },
    readings: plan([0.5, 0.5, 0]),
    query: { radius: 1.5 },
    cells: [0, 0, NaN],
  },
  "a reading on the radius counts": {
    region: { extent: "0,0,4,1", cell: 1 },
    readings: plan([0.5, 0.5, 0]),
    query: { radius: 2 },
    cells: [0, 0, 0, NaN],
  },
  "a reading at distance 0 is the value": { readings: plan([0, 0, 7], [1, 0, 100]), at: [[0, 0, 7]] },
  "a reading at nearly 0 does not overflow": {
    readings: plan([1e-12, 0, 7], [1, 0, 100]),
    query: { power: 50 },
    at: [[0, 0, 7]],
  },
  "two sensors in one place are averaged": {
    readings: plan([0, 0, 10, END, "A"], [0, 0, 20, END, "B"], [2, 0, 30, END, "C"]),
    at: [[0, 0, 15]],
  },
  ...Object.fromEntries(
    ["spherical,100,5,0", "exponential,100,5,0", "gaussian,100,5,0", "spherical"].map((variogram) => [
      `two sensors in one place are averaged by kriging with ${variogram}`,
      {
        readings: plan([0, 0, 10, END, "A"], [0, 0, 20, END, "B"], [2, 0, 30, END, "C"]),
        query: { method: "kriging", variogram },
        at:
          variogram === "spherical"
            ? [[0, 0, 15]]
            : [
                [0, 0, 15],
                [1, 0, 22.5],
                [2, 0, 30],
              ],
      },
    ]),
  ),
  "a message sent twice counts once": {
    readings: plan([0, 0, 10, END, "A"], [0, 0, 10, END, "A"], [0, 0, 20, END, "B"]),
    query: { repeats: "all" },
    everywhere: 15,
  },
  "degrees are not distances": {
    region: { bounds: "9.99,59.995,10.01,60.005", size: 301 },
    readings: earth([10.02, 60, 0], [10, 60.01, 100]),
    at: [[10, 60, 50, 0.5]],
  },
  "degrees are not distances across 180°": {
    region: { bounds: "179.99,-60.005,-179.99,-59.995", size: 301 },
    readings: earth([-179.98, -60, 0], [180, -60.01, 100]),
    at: [[180, -60, 50, 0.5]],
  },
  "no GPS fix is rejected": {
    region: { bounds: "13.3,52.4,13.6,52.6", size: 8 },
    readings: earth([13.4, 52.5, 10], [13.5, 52.5, 10], [0, 0, 15]),
    everywhere: 10,
    rejects: 1,
  },
  "Greenwich is a place": {
    region: { bounds: "-0.1,51.4,0.1,51.6", size: 8 },
    readings: earth([0, 51.48, 5]),
    everywhere: 5,
  },
  "the equator is a place": {
    region: { bounds: "32.4,-0.1,32.6,0.1", size: 8 },
    readings: earth([32.5, 0, 5]),
    everywhere: 5,
  },
  "a clock far ahead spoils nothing": {
    readings: plan([0, 0, 10, END - MINUTE, "A"], [5, 5, 99, END + 1440 * MINUTE, "B"], [0, 0, 20, END, "A"]),
    query: { window: "5min" },
    everywhere: 20,
  },
  "a window holds its end and not its start": {
    readings: plan([0, 0, 10, END - MINUTE, "A"], [5, 5, 20, END, "B"]),
    everywhere: 20,
  },
  "a window's edges are sharp to the millisecond": {
    readings: plan([0, 0, 10, END - MINUTE + 1, "A"], [5, 5, 20, END + 1, "B"]),
    everywhere: 10,
  },
  "density is not a value": { readings: [...cluster, ...plan([-10, -10, 20])], everywhere: 20 },
  "density is not a value for auto": {
    readings: [...cluster, ...plan([-10, -10, 20])],
    query: { method: "auto" },
    everywhere: 20,
  },
  "negative values count": { readings: plan([0, 0, -100], [2, 0, -50]), at: [[1, 0, -75]] },
  "values of both signs cancel": { readings: plan([0, 0, -50], [2, 0, 50]), at: [[1, 0, 0]] },
};

const flagsOf = (options) => Object.entries(options).map(([name, value]) => `${flagOf(name)}=${value}`);
const raster = (readings, options) =>
  runCli(["raster", "-", ...flagsOf({ threads: 1, ...options })], { input: JSON.stringify(readings) });
const resultOf = (frame, rejects) => ({ cells: valuesOf(frame), origin: [frame.grid.west, frame.grid.north], rejects });

/** Each gives the map of the window that ends at END. */
const routes = {
  async "the command line"(region, query, readings) {
    const out = scratchFolder();
    const { status, stderr } = await raster(readings, { ...region, ...query, format: "asc", out });
    assert.equal(status, 0, stderr);
    const name = readdirSync(out).find((name) => /^\D*2024-?05-?01T10\D?01.*\.asc$/.test(name));
    const { header, cells } = parseAsc(readFileSync(join(out, name), "utf8"));
    const rejects = [...stderr.matchAll(/(\d+) rejected/g)].reduce((sum, [, count]) => sum + Number(count), 0);
    return { cells, origin: [header.xllcorner, header.yllcorner + header.nrows * header.cellsize], rejects };
  },
  async "the library"(region, query, readings) {
    const field = new SpatialField({ ...region, clock: "replay", threads: 1 });
    try {
      const rejects = field.insert(readings);
      return resultOf(await field.raster(query, END), rejects.length);
    } finally {
      await field.close();
    }
  },
  async "a flow"(region, query, readings) {
    const flow = await loadFlow([
      { id: "index", type: "field-index", clock: "replay", threads: 1, ...region },
      ...chain(
        { id: "adapter", type: "field-sensor-adapter", index: "index", wires: [[], ["rejects"]] },
        { id: "query", type: "field-interpolator", index: "index", ...query },
        { id: "union", type: "field-grid-union" },
        sink("out"),
      ),
      sink("rejects"),
    ]);
    for (const payload of readings) flow.send("adapter", { payload });
    flow.send("adapter", { complete: true });
    const { payload } = await flow.messages("out").next((message) => message.payload.end === END);
    return resultOf(payload, flow.messages("rejects").all.length);
  },
};

for (const [route, run] of Object.entries(routes)) {
  describe(`known faults, through ${route}`, () => {
    afterEach(unloadFlow);
    for (const [name, { region = AROUND_ORIGIN, query, readings, ...expected }] of Object.entries(cases)) {
      it(name, async () => {
        const { cells, origin, rejects } = await run(region, { window: "1min", slide: "1min", ...query }, readings);
        const grid = gridFor(parseSettings(regionSettings, region));
        assert.equal(rejects, expected.rejects ?? 0);
        if (expected.origin) assert.deepEqual(origin, expected.origin);
        if (!expected.at)
          assertCells(cells, expected.cells ?? Array(grid.columns * grid.rows).fill(expected.everywhere));
        for (const [x, y, value, tolerance = 1e-5] of expected.at ?? []) {
          const found = cells[cellAt(grid, ...(projectionOf(grid.crs)?.forward(x, y) ?? [x, y]))];
          assert.ok(Math.abs(found - value) <= tolerance, `${found} is not ${value}`);
        }
      });
    }
  });
}

describe("known faults in pictures and regions", () => {
  async function pixelsOf(readings, options) {
    const out = scratchFolder();
    await raster(readings, { ...options, out });
    const picture = sharp(
      join(
        out,
        readdirSync(out).find((name) => name.endsWith(".png")),
      ),
    );
    const bytes = await picture.ensureAlpha().raw().toBuffer();
    return Array.from({ length: bytes.length / 4 }, (_, at) => bytes.toString("hex", at * 4, at * 4 + 4));
  }

  it("makes only no data transparent", async () => {
    const pixels = await pixelsOf(plan([0.5, 0.5, 0]), { extent: "0,0,3,1", cell: 1, radius: 1.5 });
    assert.deepEqual(
      pixels.map((pixel) => pixel.slice(6)),
      ["ff", "ff", "00"],
    );
  });

  it("gives one value one colour, however dense its sensors", async () => {
    assert.equal(new Set(await pixelsOf(cases["density is not a value"].readings, AROUND_ORIGIN)).size, 1);
  });

  it("colours negative values as it does positive ones", async () => {
    const region = { extent: "-0.5,-0.5,2.5,0.5", cell: 1 };
    const negative = await pixelsOf(plan([0, 0, -100], [2, 0, -50]), region);
    assert.equal(new Set(negative).size, 3);
    assert.deepEqual(negative, await pixelsOf(plan([0, 0, 50], [2, 0, 100]), region));
  });

  it("keeps an automatic region in Berlin when a GPS has no fix", async () => {
    const { stdout, stderr } = await raster(earth([13.4, 52.5, 10], [13.5, 52.5, 20], [0, 0, 15]), {
      format: "asc",
      size: 10,
    });
    assert.match(stderr, /1 rejected as no-fix/);
    assert.ok(parseAsc(stdout).header.cellsize < 1000);
  });
});

describe("known faults on the live clock", () => {
  /** Sends each minute's messages as it begins, and gives the first cell of the map that ends then. */
  async function play(window, minutes) {
    const live = testEngine({ extent: "0,0,1,1", cell: 1, lateness: "1s" }, { start: END - MINUTE - 1 });
    const { rasters } = live.watch({ window, slide: "1min" });
    const codes = [];
    for (const [minute, messages] of minutes.entries()) {
      const arrival = END + (minute - 1) * MINUTE;
      live.setTime(arrival);
      const placed = messages.map((message) => ({ x: 0.5, y: message.id === "A" ? 0 : 1, ...message }));
      codes.push(...live.engine.insert(read(placed, { live: true }, { arrival }).batches).map(({ code }) => code));
      live.setTime(arrival + 1001);
      await live.drained();
    }
    await live.close();
    return { values: rasters.map((frame) => valuesOf(frame)[0]), codes };
  }
  const [A, B] = ["A", "B"].map((id) => (value, time) => ({ id, value, time }));

  it("is not moved by a clock far ahead or far behind", async () => {
    const { values, codes } = await play("5min", [[A(10), B(99, END + 1440 * MINUTE), B(99, 0)], [A(20)]]);
    assert.deepEqual(
      [values, codes],
      [
        [10, 20],
        ["in-future", "too-old"],
      ],
    );
  });

  it("drops a source that goes quiet, and shows no data after all have", async () => {
    const { values } = await play("2min", [[A(10), B(50)], [A(10)], [A(10)], [], [], []]);
    assert.ok(values[1] > 10 && values[1] < 30);
    assert.deepEqual(values.with(1, "between"), [30, "between", 10, 10, NaN, NaN]);
  });
});
