import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { Aedes } from "aedes";
import { valuesOf } from "../support/engine.mjs";
import { chain, mqttIn, sink } from "../support/flow.mjs";
import { coreNode, loadFlow, unloadFlow } from "../support/node-red.mjs";
import { until } from "../support/wait.mjs";

const index = (more) => ({ id: "index", type: "field-index", extent: "0,0,80,40", cell: 1, threads: 1, ...more });
const adapter = { id: "adapter", type: "field-sensor-adapter", index: "index" };
const interpolator = (id, more) => ({
  id,
  type: "field-interpolator",
  index: "index",
  window: "1min",
  wires: [["union"]],
  ...more,
});
const union = chain({ id: "union", type: "field-grid-union" }, sink("out"));
const readings = [
  { id: "west", x: 0.5, y: 39.5, value: 10 },
  { id: "east", x: 79.5, y: 0.5, value: 20 },
];
const corners = (frame) => [0, -1].map((at) => Math.round(valuesOf(frame).at(at)));

describe("the operator graph", () => {
  afterEach(unloadFlow);

  it("turns MQTT messages into frames on the live clock", async () => {
    const broker = await Aedes.createBroker();
    const server = createServer(broker.handle).listen(0, "127.0.0.1");
    await once(server, "listening");
    const subscribed = once(broker, "subscribe");
    const flow = await loadFlow(
      [
        index({ lateness: 0 }),
        ...mqttIn("in", server.address().port, "sensors", { wires: [["adapter"]] }),
        ...chain(adapter, interpolator("query", { slide: "100ms", name: "heat" })),
        ...union,
      ],
      { nodes: [coreNode("network/10-mqtt")] },
    );
    try {
      await subscribed;
      for (const reading of readings) broker.publish({ topic: "sensors", payload: JSON.stringify(reading) }, () => {});
      const { payload, topic, parts } = await flow.messages("out").next((message) => message.payload.readings === 2);
      assert.deepEqual([corners(payload), payload.end % 100, topic, parts], [[10, 20], 0, "heat", undefined]);
      assert.deepEqual(payload.sensors.ids, ["west", "east"]);
      await flow.statuses("query").next(({ text }) => /^2 readings in 1min, \d+ ms/.test(text));
    } finally {
      await unloadFlow();
      broker.close();
      server.close();
    }
  });

  it("evaluates clones at once, and once, when a message is injected into both", async () => {
    const clones = ["1/2", "2/2"].map((share) =>
      interpolator(share, { share, slide: "1000d", wires: [["union", `tiles ${share}`]] }),
    );
    const flow = await loadFlow([index(), adapter, ...clones, ...union, sink("tiles 1/2"), sink("tiles 2/2")]);
    flow.send("adapter", { payload: readings });
    await flow.statuses("adapter").next(({ text }) => /2/.test(text));
    for (const { id } of clones) flow.send(id, { payload: "now" });
    assert.deepEqual(corners((await flow.messages("out").next()).payload), [10, 20]);
    const tiles = (id) =>
      flow
        .messages(`tiles ${id}`)
        .all.map(({ parts }) => parts.index)
        .sort();
    await until(() => tiles("1/2").length + tiles("2/2").length >= 6);
    assert.deepEqual(
      [tiles("1/2"), tiles("2/2")],
      [
        [0, 2, 4],
        [1, 3, 5],
      ],
    );
  });

  it("keeps two queries apart in one union, and makes movies", async () => {
    const flow = await loadFlow([
      index({ clock: "replay" }),
      adapter,
      interpolator("a", { name: "a" }),
      interpolator("b", { name: "b", frames: 2 }),
      ...union,
    ]);
    flow.send("adapter", {
      payload: readings.map((reading, i) => ({ ...reading, time: `2024-01-01T00:00:${2 + 2 * i}0Z` })),
      complete: true,
    });
    const { a, b } = Object.fromEntries(
      (await flow.messages("out").take(2)).map(({ topic, payload }) => [topic, payload]),
    );
    assert.deepEqual([a.kind, a.readings, b.kind], ["frame", 2, "movie"]);
    assert.deepEqual(b.frames.map(corners), [
      [10, 10],
      [20, 20],
    ]);
  });

  it("reports windows whose other share never comes", async () => {
    const flow = await loadFlow([
      index({ clock: "replay" }),
      adapter,
      interpolator("half", { share: "1/2", slide: "2s" }),
      ...union,
    ]);
    flow.send("adapter", { payload: { ...readings[0], time: "2024-01-01T00:00:00Z" }, complete: true });
    await flow.statuses("union").next(({ text }) => /only 3 of 6 tiles/.test(text));
    assert.deepEqual(flow.messages("out").all, []);
  });

  it("names a bad setting in the status, its own or its index's", async () => {
    const flow = await loadFlow([
      index(),
      { ...index({ cell: "fine" }), id: "bad" },
      interpolator("a", { power: -1 }),
      interpolator("b", { index: "bad" }),
      interpolator("c", { index: "typo" }),
      ...union,
    ]);
    await flow.statuses("a").next(({ fill, text }) => fill === "red" && /^power: must be a number/.test(text));
    await flow.statuses("b").next(({ fill, text }) => fill === "red" && /^index: cell: must be a length/.test(text));
    await flow.statuses("c").next(({ text }) => text === 'index: "typo" is missing or disabled');
    flow.send("union", { payload: 42 });
    await flow.statuses("union").next(({ text }) => /not a tile/.test(text));
  });
});
