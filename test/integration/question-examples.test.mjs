import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createSimulator } from "../../dist/lib/library.js";
import { valuesOf } from "../support/engine.mjs";
import { chain, sink } from "../support/flow.mjs";
import { frameOn, planGrid, write } from "../support/frames.mjs";
import { useSite } from "../support/site.mjs";
import { until } from "../support/wait.mjs";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const example = (name) => JSON.parse(read(`examples/${name}.json`));
const byId = (flow, id) => flow.find((node) => node.id === id);

/** Wires a sink, named `name`, to one of a node's outputs. */
function tap(flow, node, output, name) {
  node.wires[output].push(name);
  flow.push({ ...sink(name), z: node.z });
}

describe("questions in real Node-RED", () => {
  const site = useSite();
  let red;
  before(() => (red = site.red));

  it("the alarm example raises one alarm as the plume reaches the town, and clears it once", async () => {
    // The simulator node follows the wall clock, so one pass of its plume is replayed in its place.
    const [start, seconds] = [Date.UTC(2025, 0, 1, 0, 7, 20), 80];
    const all = example("plume-alarm");
    const source = byId(all, "alarm-simulator");
    const simulator = createSimulator(source, start);
    const flow = all.filter((node) => node !== source);
    byId(flow, "alarm-index").clock = "replay";
    const zones = byId(flow, "alarm-zones");
    const bare = { ...zones, id: "bare", hysteresis: 0, hold: 0, wires: [[], [], []] };
    flow.push(bare);
    byId(flow, "alarm-query").wires[0].push("bare");
    for (const [name, node] of Object.entries({ town: zones, bare })) {
      tap(flow, node, 0, `${name} figures`);
      tap(flow, node, 1, `${name} events`);
    }
    await red.deploy(flow);
    red.send("alarm-adapter", { payload: simulator.read(start + seconds * 1000), complete: true });
    for (const name of ["town", "bare"])
      await red.messages(`${name} figures`).next(({ time }) => time > start + seconds * 1000, 60_000);

    const events = red.messages("town events").all.map(({ payload }) => payload);
    assert.deepEqual(
      events.map(({ zone, event }) => `${zone} ${event}`),
      ["Town enter", "Town leave"],
    );
    const times = Array.from({ length: seconds }, (_, second) => start + second * 1000);
    const truth = (time) => simulator.valueAt({ lon: 140.75, lat: 37.54 }, time);
    const [arrives, departs] = [times.find((time) => truth(time) > 4), times.findLast((time) => truth(time) > 1)];
    for (const [{ since, time }, expected] of [
      [events[0], arrives],
      [events[1], departs],
    ]) {
      assert.ok(Math.abs(since - expected) <= 3000, `${since - expected} ms from the true plume's time`);
      assert.equal(time - since, 2000);
    }
    assert.ok(red.messages("bare events").all.length >= 4, "with no hysteresis or hold, this pass chatters");
  });

  it("the alarm example shows the town's state and the school's value, live", async () => {
    await red.deploy(example("plume-alarm"));
    const url = `${red.url}/dashboard/alarm`;
    await until(async () => (await fetch(url)).ok);
    const page = await site.visit(url);
    await page.getByText(/^(clear|alarm), \d+\.\d µSv\/h$/).waitFor({ timeout: 60_000 });
    await page.getByText(/^\d+\.\d µSv\/h$/).waitFor();
  });

  it("the dew point example makes a field of two sensor types", async () => {
    const flow = example("dew-point");
    tap(flow, byId(flow, "dew-algebra"), 0, "dew");
    await red.deploy(flow);
    const { payload } = await red.messages("dew").next(({ payload }) => !valuesOf(payload).some(Number.isNaN), 60_000);
    // The dew points of 19 °C at 40% and of 28 °C at 90%.
    assert.ok(valuesOf(payload).every((dew) => dew > 5 && dew < 26.3));
  });

  it("a function node runs the manual's code with the field object", async () => {
    const [, func] = /### In a function node[^]*?```js\n([^]*?)```/.exec(read("docs/queries.md"));
    const libs = [{ var: "spatial", module: JSON.parse(read("package.json")).name }];
    await red.deploy(chain({ id: "ask", type: "function", outputs: 1, func, libs }, sink("answer")));
    const frame = frameOn(planGrid(40, 20), (column) => column);
    red.send("ask", { payload: frame });
    red.send("ask", { payload: (await write(frame, { format: "geotiff" }))[0].bytes });
    for (const { door, mean, payload } of await red.messages("answer").take(2)) {
      assert.deepEqual([door, mean], [12, 9.5]);
      assert.equal(valuesOf(payload).filter((value) => !Number.isNaN(value)).length, 200);
    }
  });
});
