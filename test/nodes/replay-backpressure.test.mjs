import assert from "node:assert/strict";
import { BACKLOG_LIMITS } from "../../dist/lib/formats/backlog.js";
import { chain, sink } from "../support/flow.mjs";
import { NOON } from "../support/frames.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";

describe("a replay into a slow writer", () => {
  const { rasters } = BACKLOG_LIMITS;
  before(() => (BACKLOG_LIMITS.rasters = 8));
  after(() => (BACKLOG_LIMITS.rasters = rasters));
  afterEach(unloadFlow);

  it("waits for the writer and loses no window", async () => {
    const flow = await loadFlow([
      { id: "index", type: "field-index", extent: "0,0,8,8", size: 8, clock: "replay" },
      ...chain(
        { id: "adapter", type: "field-sensor-adapter", index: "index" },
        { id: "interpolator", type: "field-interpolator", index: "index", window: "1min" },
        { id: "union", type: "field-grid-union" },
        { id: "writer", type: "field-raster-writer", legend: true },
        sink("out"),
      ),
    ]);
    const times = Array.from({ length: 40 }, (_, step) => NOON + step * 60_000);
    flow.send("adapter", { payload: times.map((time, value) => ({ x: 1, y: 1, time, value })), complete: true });
    const written = (await flow.messages("out").take(times.length)).map(({ time }) => time);
    assert.deepEqual([written, flow.errors("writer")], [times, []]);
  });
});
