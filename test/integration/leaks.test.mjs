import assert from "node:assert/strict";
import { connected, lastDay, liveFlow, nextFrame } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { vitalsNodes, vitalsOf, vitalsSettings } from "../support/vitals.mjs";
import { until } from "../support/wait.mjs";

const MB = 2 ** 20;

describe("what Node-RED holds", () => {
  let broker, red;
  const flow = (changes) => liveFlow(broker.port, changes);

  before(async () => {
    broker = await startMosquitto();
    red = await startNodeRed({ flows: flow(), settings: vitalsSettings, env: { NODE_OPTIONS: "--expose-gc" } });
    await connected(red);
  });
  after(() => Promise.all([red?.stop(), broker?.stop()]));

  it("is the same after 200 deploys of every kind", async () => {
    red.send("adapter", { payload: lastDay(2000) });
    const kinds = [
      [{}, "full"],
      [{ query: { power: 3 } }, "nodes"],
      [{ index: { size: 40 } }, "flows"],
      [{}, "full"],
    ];
    async function deploy(times) {
      for (let i = 0; i < times; i++) await red.deploy(flow(kinds[i % 4][0]), kinds[i % 4][1]);
      assert.equal((await nextFrame(red)).readings, 2000);
      return vitalsOf(red, { collect: true });
    }
    const [before, after] = [await deploy(20), await deploy(200)];
    const both = JSON.stringify({ before, after });
    assert.deepEqual([after.threads, after.listeners], [1, before.listeners]);
    // A status line's timer or a connection of the test's may be open at either moment.
    assert.ok(after.timers <= before.timers + 5 && after.files <= before.files + 3, both);
    assert.ok(after.heapUsed < before.heapUsed + 3 * MB && after.external < before.external + 2 * MB, both);
    assert.doesNotMatch(red.log(), /\[(warn|error)\] \[field|MaxListeners/);
  });

  it("shrinks by the readings' shared memory after a deletion, without a forced collection", async () => {
    await red.deploy(flow({ index: { bounds: "", extent: "0,0,1,1", size: 8 }, query: { slide: "1000d" } }));
    const [count, batches] = [100_000, 12];
    const column = () => Float64Array.from({ length: count }, Math.random);
    const [x, y, value] = [column(), column(), column()];
    for (let batch = 1; batch <= batches; batch++) {
      red.send("adapter", { payload: { x, y, value, time: new Float64Array(count).fill(Date.now() - batch * 1e6) } });
      await vitalsOf(red);
    }
    await until(async () => (red.send("query", {}), (await nextFrame(red, undefined, 0)).readings === count * batches));
    const full = await vitalsOf(red, { collect: true });
    await red.deploy(vitalsNodes);
    let now;
    const freed = async () => (now = await vitalsOf(red)).arrayBuffers < full.arrayBuffers - 36 * count * batches * 0.9;
    await until(freed, () => `memory to be freed: ${JSON.stringify({ full, now })}`);
  });
});
