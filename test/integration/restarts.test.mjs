import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import mqtt from "mqtt";
import { testEngine } from "../support/engine.mjs";
import { lastDay, liveFlow, logged, nextFrame, subscribed } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { assertSameBytes } from "../support/scenes.mjs";
import { vitalsNodes, vitalsOf, vitalsSettings } from "../support/vitals.mjs";
import { until } from "../support/wait.mjs";

const MAST = { id: "mast", lon: 13.5, lat: 52.5 };

describe("a 24-hour window in Node-RED", () => {
  let broker, client, red;
  const sent = [];
  const flow = (changes) => liveFlow(broker.port, changes);

  before(async () => {
    broker = await startMosquitto();
    client = await mqtt.connectAsync(broker.url);
    red = await startNodeRed({ flows: flow(), settings: vitalsSettings });
    await subscribed(red, client);
    await publish("sensors/mast", MAST);
  });
  after(() => Promise.all([client?.endAsync(), red?.stop()]).finally(() => broker?.stop()));

  const publish = (topic, payload) => client.publishAsync(topic, JSON.stringify(payload), { qos: 1 });

  /** One reading is from a sensor whose position has to be remembered. */
  async function feed() {
    const [others, mast] = [lastDay(99, sent.length + 1), { id: "mast", time: Date.now(), value: sent.length }];
    sent.push(...others, { ...MAST, ...mast });
    await subscribed(red, client);
    for (const reading of [...others, mast]) await publish("sensors/all", reading);
    await red.messages("arrived").next(({ payload }) => payload.id === "mast" && payload.value === mast.value);
  }

  async function assertUndisturbed() {
    const frame = await nextFrame(red);
    assert.equal(frame.readings, sent.length);
    const [index] = flow();
    const calm = testEngine({ ...index, clock: "replay" });
    calm.insert(sent);
    assertSameBytes(frame, await calm.evaluate({ window: "24h" }, frame.end).finally(calm.close));
  }

  const events = {
    "a full deploy": () => red.deploy(flow()),
    "a partial deploy, during which readings come": async () => {
      let deployed = false;
      const deploy = red.deploy(flow({ index: { memory: "1GB" } }), "nodes").finally(() => (deployed = true));
      while (!deployed) await feed();
      await deploy;
    },
    "a clean restart": () => red.restart(),
    "kill -9": () =>
      until(() => logged(red) === sent.length)
        .then(red.kill)
        .then(red.restart),
    "edits of the region, the cells and the window": async () => {
      await red.deploy(flow({ index: { bounds: "13,52,13.2,52.2", size: 20, crs: "3035" } }), "nodes");
      await red.deploy(flow({ query: { window: "1min" } }), "flows");
      await nextFrame(red, ({ readings }) => readings < 100);
      await red.deploy(flow(), "nodes");
    },
  };
  for (const [name, event] of Object.entries(events)) {
    it(`gives the frame of an undisturbed run after ${name}`, async () => {
      await feed();
      await event();
      await assertUndisturbed();
    });
  }

  it("brings the map back at once, not a slide later", async () => {
    const hourly = { query: { slide: "1h" } };
    const changes = [
      () => red.deploy(flow(hourly)),
      () => red.deploy(flow({ ...hourly, union: { name: "edited" } }), "nodes"),
      () => red.restart(),
    ];
    await nextFrame(red);
    for (const change of changes) {
      await change();
      assert.ok((await nextFrame(red, ({ refresh }) => refresh === 3_600_000, 0)).readings > 300);
    }
  });

  it("keeps the files of an index that is disabled, and frees all of one that is deleted", async () => {
    await red.deploy(flow({ index: { d: true } }));
    assert.equal((await vitalsOf(red)).threads, 0);
    await red.deploy(flow({ index: { size: "many" } }));
    await red.deploy(flow());
    assert.equal((await nextFrame(red)).readings, sent.length);
    await red.deploy(vitalsNodes, "nodes");
    assert.equal(existsSync(join(red.userDir, "spatial-field", "index-index")), false);
    assert.equal((await vitalsOf(red)).threads, 0);
    await red.deploy(flow());
    assert.equal((await nextFrame(red)).readings, 0);
  });
});
