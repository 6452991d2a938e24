import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.mjs";
import { valuesOf } from "../support/engine.mjs";
import { chain, sink } from "../support/flow.mjs";
import { coreNode, loadFlow, unloadFlow } from "../support/node-red.mjs";

const MINUTE = 60_000;
const TEN = Date.parse("2024-05-01T10:00:00Z");
const at = (minute, value, id = "a") => ({ id, x: 0.5, y: 0.5, time: TEN + minute * MINUTE, value });

async function load(settings, { index, query, before = [], nodes } = {}) {
  const flow = await loadFlow(
    [
      {
        id: "index",
        type: "field-index",
        extent: "0,0,2,1",
        cell: 1,
        threads: 1,
        clock: "replay",
        lateness: 0,
        ...index,
      },
      ...chain(
        ...before,
        {
          id: "adapter",
          type: "field-sensor-adapter",
          index: "index",
          wires: [["progress"], ["rejects"]],
          ...settings,
        },
        { id: "query", type: "field-interpolator", index: "index", window: "1min", ...query },
        { id: "union", type: "field-grid-union" },
        sink("out"),
      ),
      sink("progress"),
      sink("rejects"),
    ],
    { nodes },
  );
  return {
    ...flow,
    feed: (...messages) => messages.forEach((message) => flow.send("adapter", message)),
    frames: async (count) => (await flow.messages("out").take(count)).map(({ payload }) => payload),
    status: (pattern) => flow.statuses("adapter").next(({ text }) => pattern.test(text)),
  };
}

const firstCells = (frames) => frames.map((frame) => valuesOf(frame)[0]);

describe("field-sensor-adapter", () => {
  afterEach(unloadFlow);

  it("stores objects, text and bytes, and announces each window that closes", async () => {
    const flow = await load();
    flow.feed(
      { payload: at(0, 1) },
      { payload: JSON.stringify([at(1, 2)]) },
      { payload: Buffer.from(JSON.stringify(at(2, 3))) },
    );
    const { topic, payload } = await flow.messages("progress").next();
    assert.deepEqual([topic, Object.keys(payload)], ["progress", ["time", "readings"]]);
    flow.feed({ complete: true, payload: Date.now() });
    assert.deepEqual(firstCells(await flow.frames(3)), [1, 2, 3]);
    assert.equal((await flow.status(/^3 readings$/)).fill, "green");
  });

  it("sends its own rejects and the index's to the second output, counts them, and logs each kind once", async () => {
    const flow = await load();
    flow.feed({ topic: "t", payload: [at(0, 1), at(0, null), at(0, "n/a"), { ...at(0, 1), x: 99 }] });
    const rejects = await flow.messages("rejects").take(3);
    const seen = rejects.map(({ topic, payload }) => `${topic} ${payload.code} ${payload.row}`);
    assert.deepEqual(seen, ["t bad-value 2", "t bad-value 3", "t outside-region 4"]);
    assert.deepEqual([rejects[0].payload.source, rejects[2].payload.reading.x], [at(0, null), 99]);
    assert.equal((await flow.status(/^1 reading; rejected 2 bad-value, 1 outside-region$/)).fill, "yellow");
    const warnings = flow.helper
      .log()
      .args.filter(([{ id, level }]) => id === "adapter" && level === flow.helper.log().WARN);
    assert.deepEqual(
      warnings.map(([{ msg }]) => msg.split(":")[0]),
      ["bad-value", "outside-region"],
    );
  });

  it("closes no window until a sequence has ended, in whatever order its parts come", async () => {
    const flow = await load();
    flow.feed(...[3, 2, 1, 0].map((index) => ({ payload: at(index, index), parts: { id: "s", index, count: 4 } })), {
      complete: true,
    });
    assert.deepEqual(firstCells(await flow.frames(4)), [0, 1, 2, 3]);
  });

  it("keeps later messages behind a large payload, which is one batch to the clock", async () => {
    const flow = await load();
    const payload = Array.from({ length: 9000 }, (_, i) => at(2 - Math.floor(i / 3000), 2 - Math.floor(i / 3000), i));
    flow.feed({ payload }, { payload: at(3, 3) }, { complete: true });
    assert.deepEqual(
      (await flow.frames(4)).map(({ readings }) => readings),
      [3000, 3000, 3000, 1],
    );
  });

  for (const format of ["utf8", "", "lines", "stream"]) {
    it(`reads a CSV from file in as "${format}"`, async () => {
      const filename = join(scratchFolder(), "readings.csv");
      const rows = Array.from({ length: 3000 }, (_, i) => `s${i};0,5;0,5;2024-05-01 10:0${i % 2};${i % 2}`);
      writeFileSync(filename, ["Export", "id;x;y;time;value", ...rows].join("\r\n"));
      const before = [{ id: "file", type: "file in", filename, filenameType: "str", format, encoding: "none" }];
      const flow = await load({}, { before, nodes: [coreNode("storage/10-file")] });
      flow.send("file", {});
      await flow.status(/^3,000 readings$/);
      flow.feed({ complete: true });
      assert.deepEqual(firstCells(await flow.frames(2)), [0, 1]);
    });
  }

  it("forgets readings and counts on a reset", async () => {
    const flow = await load();
    flow.feed(
      { payload: [at(0, 99, "b"), at(0, null)] },
      { reset: true, payload: 1 },
      { payload: at(0, 1), complete: true },
    );
    assert.deepEqual(firstCells(await flow.frames(1)), [1]);
    await flow.status(/^1 reading$/);
  });

  it("reads what a JSONata expression gives, in order", async () => {
    const flow = await load({ expression: 'payload.rows.{"x": 0.5, "y": 0.5, "time": at, "value": (f - 32) / 1.8}' });
    flow.feed({ payload: JSON.stringify({ rows: [{ at: TEN, f: 212 }] }) }, { payload: "other" }, { complete: true });
    assert.deepEqual(firstCells(await flow.frames(1)), [100]);
    assert.match((await flow.messages("rejects").next()).payload.reason, /expression matches nothing/);
  });

  it("names the sensors that lack a position until a message gives it", async () => {
    const flow = await load({ value: "temperature", positions: "id,x,y\nhall,0.5,0.5" }, { index: { clock: "live" } });
    const states = Object.entries({ hall: 20, attic: 30 }).map(([name, temperature]) => ({
      topic: `zigbee2mqtt/${name}`,
      payload: { temperature },
    }));
    flow.feed(...states);
    await flow.status(/no position: attic$/);
    flow.feed({ positions: "id,x,y\nattic,1.5,0.5" }, states[1], {
      ...states[0],
      payload: { temperature: 99 },
      retain: true,
    });
    await flow.status(/^2 readings; rejected 1 no-position, 1 retained$/);
    flow.send("query", {});
    const { payload } = await flow.messages("out").next((message) => message.payload.readings > 1);
    assert.deepEqual(valuesOf(payload), [20, 30]);
  });

  it("holds a quiet sensor's value until it is replaced", async () => {
    const flow = await load({ hold: true });
    const busy = [0, 1, 2, 3].map((minute) => ({ ...at(minute, 0, "b"), x: 1.5 }));
    flow.feed({ payload: [at(0, 10), at(3, 20), ...busy], complete: true });
    assert.deepEqual(firstCells(await flow.frames(4)), [10, 10, 10, 20]);
  });

  it("gives hourly sensors a window that always holds them", async () => {
    const flow = await load({}, { query: { window: "", slide: "30min" } });
    flow.feed({ payload: [0, 60, 120, 180].map((minute) => at(minute, minute)), complete: true });
    assert.deepEqual(firstCells(await flow.frames(7)), [0, 0, 60, 60, 120, 120, 180]);
  });

  for (const [name, given] of Object.entries({
    positions: "id,x,y\na,1",
    expression: "payload.(",
    timeZone: "Berlin",
    index: "",
  })) {
    it(`names a bad ${name} in its status`, async () => {
      const flow = await load({ [name]: given });
      assert.equal((await flow.status(new RegExp(`^${name}: `))).fill, "red");
    });
  }
});
