import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { centreX, centreY } from "../../dist/lib/model/grid.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { mapSettings } from "../../dist/lib/settings/map.js";
import { spreadFading } from "../../dist/nodes/ui-field-map/fade.js";
import { pack } from "../../dist/nodes/ui-field-map/pack.js";
import { fromPlanes, toPlanes } from "../../dist/nodes/ui-field-map/planes.js";
import { Publisher } from "../../dist/nodes/ui-field-map/publisher.js";
import { Timeline } from "../../dist/nodes/ui-field-map/timeline.js";
import { randomFrom } from "../support/engine.mjs";
import { dashboard, sink } from "../support/flow.mjs";
import { mapNode, NOON, rasterOf } from "../support/map.mjs";
import { loadFlow, startNodeRed, unloadFlow } from "../support/node-red.mjs";

const ROOM = { extent: "0,0,100,100" };
const roomAt = (time) => rasterOf(ROOM, [{ x: 1, y: 1, value: 1 }], {}, time);

describe("ui-field-map", () => {
  describe("packing", () => {
    it("keeps every bit of any cells", () => {
      const words = fc.int32Array({ minLength: 60, maxLength: 60 });
      const roundTrip = fc.property(words, fc.constantFrom(1, 4, 15, 60), (bits, columns) => {
        const cells = fromPlanes(toPlanes(new Float32Array(bits.buffer), columns), columns);
        assert.deepEqual(new Int32Array(cells.buffer), bits);
      });
      fc.assert(roundTrip, { seed: 1 });
    });

    it("shrinks a real frame", async () => {
      const random = randomFrom(1);
      const readings = Array.from({ length: 50 }, () => ({ x: 100 * random(), y: 100 * random(), value: random() }));
      const frame = await rasterOf({ ...ROOM, size: 256 }, readings);
      const { cells } = await pack(frame, "value", "off");
      assert.deepEqual(fromPlanes(inflateSync(cells), 256), cellsOf(frame.bands.value));
      assert.ok(cells.length < 0.6 * frame.bands.value.length, `${cells.length} bytes`);
    });

    it("fades by the distance to the nearest sensor, from dots as from the distance band", async () => {
      const random = randomFrom(2);
      const readings = Array.from({ length: 12 }, () => ({ x: 120 * random() - 10, y: 60 * random(), value: 1 }));
      for (const bands of ["value", "distance"]) {
        const frame = await rasterOf({ ...ROOM, size: 301 }, readings, { bands });
        const cells = [...spreadFading(frame.grid, inflateSync((await pack(frame, "value", 10)).faded))].map(
          (faded, at) => {
            const [x, y] = [centreX(frame.grid, at % 301), centreY(frame.grid, Math.floor(at / 301))];
            return { faded, distance: Math.min(...readings.map((sensor) => Math.hypot(sensor.x - x, sensor.y - y))) };
          },
        );
        assert.ok(cells.every(({ faded, distance }) => distance > 10 || faded === 0));
        assert.ok(cells.every(({ faded, distance }) => distance < 12.5 || faded > 0));
        assert.ok(cells.every(({ faded, distance }) => distance < 25.5 || faded === 255));
        assert.equal((await pack(frame, "value", "off")).faded, undefined);
      }
    });

    it("leaves an even network unfaded by default", async () => {
      const readings = [25, 75].flatMap((x) => [25, 75].map((y) => ({ x, y, value: 1 })));
      assert.equal((await pack(await rasterOf(ROOM, readings), "value", "auto")).faded, undefined);
    });
  });

  describe("timeline", () => {
    const timesOf = ({ entries }) => entries.map(({ frame }) => frame.time);

    it("keeps recent frames in order, and starts over when time runs back or the grid or type changes", async () => {
      const timeline = new Timeline();
      const frame = await roomAt(NOON);
      const add = (time, more) => (timeline.add({ ...frame, time, ...more }, 3, 0), timesOf(timeline));
      assert.deepEqual([1, 2, 3, 4].map((time) => add(time)).at(-1), [2, 3, 4]);
      assert.deepEqual(add(3), [2, 3]);
      assert.deepEqual(add(4, { sensorType: "a" }), [2, 3, 4]);
      assert.deepEqual(add(5, { sensorType: "b" }), [5]);
      assert.deepEqual(add(6, { grid: { ...frame.grid, west: 1 } }), [6]);
    });

    it("bounds the history's memory, and refuses a frame that no browser could show", async () => {
      const timeline = new Timeline();
      const frame = await roomAt(NOON);
      const sized = (side) => ({ ...frame, grid: { ...frame.grid, columns: side, rows: side } });
      const large = { ...sized(2048), bands: { value: Buffer.alloc(4 * 2048 ** 2) } };
      for (let time = 0; time < 20; time++) timeline.add({ ...large, time }, 1000, 0);
      assert.equal(timeline.entries.length, 8);
      assert.throws(() => timeline.add(sized(2049), 1, 0), /2049 × 2049 cells are too many/);
      assert.throws(() => timeline.add({ ...frame, time: undefined }, 1, 0), /no valid time/);
    });

    it("sends a frame only to a browser that lacks it", async () => {
      const publisher = new Publisher(new Timeline(), parseSettings(mapSettings, {}));
      publisher.add(await roomAt(NOON));
      const { view, packed } = await publisher.answer({ band: "constructor", held: [] });
      assert.deepEqual([view.band, packed.time], ["value", NOON]);
      assert.equal((await publisher.answer({ band: "value", held: [view.serial] })).packed, undefined);
    });
  });

  it("names a bad setting", () => {
    const bad = [
      { tiles: "https://example.com/tiles.png" },
      { tiles: "https://example.com/{z}/{x}/{y}?key={key}" },
      { tiles: "file:///{z}/{x}/{y}" },
      { floorPlan: "https://example.com/plan.png" },
      { fade: "far" },
    ];
    for (const given of bad) assert.throws(() => parseSettings(mapSettings, given), { setting: Object.keys(given)[0] });
    assert.equal(parseSettings(mapSettings, { fade: "2km", tiles: "/tiles/{z}/{x}/{-y}.png" }).fade, 2000);
  });

  describe("without Dashboard", () => {
    afterEach(unloadFlow);

    it("asks for a group, and the other nodes run", async () => {
      const flow = await loadFlow([
        mapNode("map"),
        { id: "sim", type: "field-simulator", wires: [["out"]] },
        sink("out"),
      ]);
      assert.match((await flow.statuses("map").next()).text, /^group: choose a group/);
      assert.equal(typeof (await flow.messages("out").next()).payload.value, "number");
    });
  });

  describe("with Dashboard", () => {
    let red;
    before(async () => {
      const [base, ...rest] = dashboard();
      const scoped = { ...base, acceptsClientConfig: ["ui-field-map"] };
      const catcher = { id: "catch", type: "catch", wires: [["caught"]] };
      red = await startNodeRed({ flows: [scoped, ...rest, mapNode("map"), catcher, sink("out"), sink("caught")] });
    });
    after(() => red?.stop());

    it("shows the frame in its status, reports bad input, and passes nothing on", async () => {
      await red.statuses("map").next(({ text }) => text === "waiting for a frame");
      red.send("map", { payload: await roomAt(NOON) });
      await red.statuses("map").next(({ text }) => text === "64 × 64 at 2025-01-01T12:00:00Z");
      red.send("map", { visible: true });
      red.send("map", { payload: { kind: "tile" } });
      assert.match((await red.messages("caught").next()).error.message, /put a grid union/);
      await red.statuses("map").next(({ fill }) => fill === "red");
      assert.deepEqual(red.messages("out").all, []);
    });

    it("refuses a frame meant for one browser, which all would see", async () => {
      red.send("map", { payload: await roomAt(NOON), _client: { socketId: "one" } });
      assert.match((await red.messages("caught").next()).error.message, /all browsers share one map/);
    });
  });
});
