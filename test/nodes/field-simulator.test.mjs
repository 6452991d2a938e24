import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createSimulator } from "../../dist/lib/simulate/simulator.js";
import { chain, sink } from "../support/flow.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";

const load = (settings) => loadFlow(chain({ id: "sim", type: "field-simulator", ...settings }, sink("out")));

describe("field-simulator", () => {
  afterEach(unloadFlow);

  it("with no settings, sends present readings of the library's field, one a message", async () => {
    const before = Date.now();
    const flow = await load();
    const truth = createSimulator();
    for (const { topic, payload } of await flow.messages("out").take(20)) {
      assert.equal(topic, "sensors/simulated");
      assert.ok(payload.time > before && payload.time <= Date.now());
      assert.ok(Math.abs(payload.value / truth.valueAt(payload, payload.time) - 1) < 0.15);
    }
    await flow.statuses("sim").next(({ text }) => /^2,000 simulated, [1-9]\d* readings$/.test(text));
  });

  it("sends arrays of typed readings on a plan", async () => {
    const flow = await load({ extent: "0,0,60,30", interval: "1s", batch: 50, sensorType: "temperature", topic: "t" });
    const messages = await flow.messages("out").take(6);
    assert.equal(Math.max(...messages.map(({ payload }) => payload.length)), 50);
    assert.equal(messages[0].topic, "t");
    assert.deepEqual(Object.keys(messages[0].payload[0]), ["id", "time", "x", "y", "value", "sensorType"]);
  });

  it("stops when it is closed", async () => {
    const flow = await load();
    await flow.messages("out").next();
    const node = flow.node("sim");
    await node.close();
    let late = 0;
    node.send = () => late++;
    await sleep(300);
    assert.equal(late, 0);
  });

  it("names a bad setting in its status", async () => {
    const flow = await load({ roads: "missing.geojson" });
    const { text } = await flow.statuses("sim").next(({ fill }) => fill === "red");
    assert.match(text, /^roads: .*missing\.geojson/);
  });
});
