import assert from "node:assert/strict";
import { chain, sink } from "../support/flow.mjs";
import { MINUTE, reportsOn, SITE, stations } from "../support/network.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { END } from "../support/scenes.mjs";
import { until } from "../support/wait.mjs";

const flowWith = (settings, index) =>
  loadFlow([
    { id: "index", type: "field-index", ...SITE, threads: 1, ...index },
    ...chain(
      { id: "adapter", type: "field-sensor-adapter", index: "index" },
      { id: "it", type: "field-validate", index: "index", window: "1min", ...settings, wires: [[], ["flags"]] },
      sink("reports"),
    ),
    sink("flags"),
  ]);

describe("the validate node", () => {
  afterEach(unloadFlow);

  it("reports on each window, and shows the error under itself", async () => {
    const readings = stations({ count: 30, minutes: 3 });
    const flow = await flowWith({ method: "auto", name: "hills" });
    flow.send("adapter", { payload: readings, complete: true });
    const messages = await flow.messages("reports").take(3);
    const expected = await reportsOn(readings, { method: "auto", window: "1min" });
    assert.deepEqual(
      messages.map(({ payload }) => payload),
      expected,
    );
    assert.equal(messages[0].topic, "hills");
    await flow.statuses("it").next(({ text }) => text === `RMSE ${+expected[2].rmse.toPrecision(3)} (n = 90)`);
    assert.deepEqual(flow.messages("flags").all, []);
  });

  it("scores a second replay of the same places and times by its own values", async () => {
    const first = stations({ count: 30, minutes: 1 });
    const flow = await flowWith({});
    for (const payload of [first, first.map((reading) => ({ ...reading, value: 3 * reading.value }))]) {
      flow.send("adapter", { payload, complete: true });
      const [expected] = await reportsOn(payload, { window: "1min" });
      assert.deepEqual((await flow.messages("reports").next()).payload, expected);
    }
  });

  it("sends a suspect once, for as long as it stays one, with its place on Earth", async () => {
    const readings = stations({ minutes: 5 }).map(({ id, x, y, time, value }) => {
      const wild = id === "s3" && time !== END + 3 * MINUTE;
      return { id, time, lon: 10 + x / 1e5, lat: 50 + y / 1e5, value: wild ? 500 : value };
    });
    const flow = await flowWith({ check: true }, { extent: "", bounds: "10,50,10.01,50.01" });
    flow.send("adapter", { payload: readings, complete: true });
    const reports = await flow.messages("reports").take(5);
    assert.deepEqual(
      reports.map(({ payload }) => payload.flagged.length),
      [1, 1, 0, 1, 1],
    );
    const flags = await flow.messages("flags").take(2);
    assert.deepEqual(
      flow.messages("flags").all.map(({ topic, payload }) => [topic, payload.reason, payload.time]),
      [1, 4].map((minute) => ["s3", "spike", END + minute * MINUTE]),
    );
    for (const axis of ["lon", "lat"]) assert.ok(Math.abs(flags[0].payload[axis] - readings[3][axis]) < 1e-7);
    await flow.statuses("it").next(({ fill, text }) => fill === "yellow" && /1 flagged/.test(text));
  });

  it("answers a message at once, counts no reading twice, and starts again on reset", async () => {
    const flow = await flowWith({ window: "30d", slide: "30d" }, { clock: "live" });
    const ask = () => {
      flow.send("it", { payload: "now" });
      return flow
        .messages("reports")
        .next()
        .then(({ payload }) => [payload.n, payload.windows]);
    };
    const [first, ...rest] = stations({ count: 5 }).map((reading) => ({ ...reading, time: Date.now() - MINUTE }));
    flow.send("adapter", { payload: first });
    assert.deepEqual(await ask(), [0, 1]);
    await flow.statuses("it").next(({ text }) => /it takes two sensors/.test(text));
    flow.send("adapter", { payload: rest });
    assert.deepEqual(await ask(), [5, 2]);
    assert.deepEqual(await ask(), [5, 3]);
    flow.send("it", { reset: true });
    assert.deepEqual(await ask(), [5, 1]);
  });

  it("names a bad setting", async () => {
    const flow = await flowWith({ method: "kriging", k: 500 });
    assert.match(await until(() => flow.errors("it")[0]), /kriging takes at most 256/);
  });
});
