import assert from "node:assert/strict";
import { chain, sink } from "../support/flow.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { until } from "../support/wait.mjs";

const flowWith = ({ index, adapter, query } = {}) => [
  { id: "index", type: "field-index", extent: "0,0,8,4", cell: 1, threads: 1, ...index },
  { id: "adapter", type: "field-sensor-adapter", index: "index", wires: [[], ["rejects"], ["health"]], ...adapter },
  ...chain(
    { id: "query", type: "field-interpolator", index: "index", window: "1h", slide: "1000d", ...query },
    { id: "union", type: "field-grid-union" },
    sink("out"),
  ),
  sink("rejects"),
  sink("health"),
];
const many = (length) => Array.from({ length }, (_, id) => ({ id, x: 1, y: 1, value: id }));

describe("a flow's index", () => {
  afterEach(unloadFlow);
  const deploy = (flow, changes) => flow.deploy(flowWith(changes));
  async function mapNow(flow) {
    const from = Date.now();
    flow.send("query", {});
    return (await flow.messages("out").next(({ payload }) => payload.end >= from)).payload;
  }
  const placeOf = ({ sensors }, id) =>
    new Float64Array(new Uint8Array(sensors.rows).buffer)[4 * sensors.ids.indexOf(id)];

  it("keeps input that a deploy interrupts, without a user directory, and leaves the next runtime nothing", async () => {
    const threads = () => process.report.getReport().workers.map(({ header }) => header.threadId);
    const others = threads();
    let flow = await loadFlow(flowWith());
    flow.send("adapter", { payload: many(50_000) });
    await deploy(flow, { index: { cell: 2 } });
    const { readings, grid } = await mapNow(flow);
    assert.deepEqual([readings, grid.columns], [50_000, 4]);
    await unloadFlow();
    assert.deepEqual(
      threads().filter((id) => !others.includes(id)),
      [],
    );
    flow = await loadFlow(flowWith());
    assert.equal((await mapNow(flow)).readings, 0);
  });

  it("keeps a message that is on its way to the adapter when a deploy stops that", async () => {
    const flow = await loadFlow(flowWith());
    const adapter = flow.node("adapter");
    const { close } = adapter;
    // This is how Node-RED's router delivers.
    adapter.close = (removed) => {
      setImmediate(() => adapter.receive({ payload: many(3) }));
      return close.call(adapter, removed);
    };
    await deploy(flow);
    assert.equal((await mapNow(flow)).readings, 3);
  });

  it("keeps learned positions through a deploy and a reset, unless the table has been edited since", async () => {
    const flow = await loadFlow(flowWith({ adapter: { positions: "id,x,y\na,1,1\nb,1,1" } }));
    flow.send("adapter", { positions: { a: { x: 5, y: 1 }, b: { x: 5, y: 2 } } });
    await deploy(flow, { adapter: { positions: "id,x,y\na,1,1\nb,2,1" } });
    flow.send("adapter", { reset: true });
    flow.send("adapter", { payload: ["a", "b"].map((id) => ({ id, value: 1 })) });
    await flow.statuses("adapter").next(({ text }) => /^2 readings/.test(text));
    const frame = await mapNow(flow);
    assert.deepEqual([placeOf(frame, "a"), placeOf(frame, "b")], [5, 2]);
  });

  it("has the union report the windows of a share that is missing", async () => {
    const flow = await loadFlow(flowWith({ index: { cell: "", size: 256 }, query: { share: "1/2", slide: "20ms" } }));
    const [error] = await until(() => flow.errors("union").length > 0 && flow.errors("union"));
    assert.match(error, /^only 4 of 8 tiles came for the window that ends at .*is every share wired/);
  });

  it("hands back whole the messages that are too many to wait, and reports its health", async () => {
    const flow = await loadFlow(flowWith());
    const payload = JSON.stringify(many(3000)).padEnd(16 << 20);
    for (let i = 0; i < 8; i++) flow.send("adapter", { payload, topic: `${i}` });
    const refused = await flow.messages("rejects").take(3);
    assert.deepEqual(
      refused.map(({ topic, payload: { code, source } }) => [topic, code, source === payload]),
      ["5", "6", "7"].map((topic) => [topic, "overloaded", true]),
    );
    await until(() => flow.statuses("adapter").all.some(({ text }) => /^15,000 readings/.test(text)));
    const { readings } = await mapNow(flow);
    const { payload: health } = await flow.messages("health").next((message) => message.payload.queries[0].done === 1);
    assert.deepEqual([health.accepted, health.rejects, health.held], [15_000, { overloaded: 3 }, readings]);
    assert.ok(health.memory > 36 * readings && health.queries[0].frameTime > 0);
    await flow.statuses("adapter").next(({ text }) => /; [\d,]+\/s, [\d,]+ held in [\d.]+ [kM]B$/.test(text));
  });
});
