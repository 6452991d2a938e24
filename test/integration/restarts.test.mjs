import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import mqtt from "mqtt";
import { lastDay, liveFlow, nextFrame, subscribed } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { vitalsNodes, vitalsOf, vitalsSettings } from "../support/vitals.mjs";

describe("a 24-hour window in Node-RED", () => {
  let broker, client, red, calm;
  let sent = 0;
  const flow = (changes) => liveFlow(broker.port, changes);

  before(async () => {
    broker = await startMosquitto();
    client = await mqtt.connectAsync(broker.url);
    [red, calm] = await Promise.all([0, 1].map(() => startNodeRed({ flows: flow(), settings: vitalsSettings })));
    for (const site of [red, calm]) await subscribed(site, client);
    await publish("sensors/mast", { id: "mast", lon: 13.5, lat: 52.5 });
  });
  after(() => Promise.all([client?.endAsync(), red?.stop(), calm?.stop()]).finally(() => broker?.stop()));

  const publish = (topic, payload) => client.publishAsync(topic, JSON.stringify(payload), { qos: 1 });

  /** One reading is from a sensor whose position has to be remembered. */
  async function feed() {
    const readings = [...lastDay(99, ++sent), { id: "mast", time: Date.now(), value: sent }];
    await subscribed(red, client);
    for (const reading of readings) await publish("sensors/all", reading);
    const last = ({ payload }) => payload.id === "mast" && payload.value === sent;
    for (const site of [red, calm]) await site.messages("arrived").next(last);
  }

  async function assertUndisturbed(from) {
    const frame = await nextFrame(red, undefined, from);
    assert.equal(frame.readings, 100 * sent);
    const twin = await nextFrame(calm, undefined, frame.end);
    // On a busy machine either may skip a window.
    if (twin.end > frame.end) return assertUndisturbed(twin.end + 1);
    assert.deepEqual(frame, twin);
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
    "kill -9": () => sleep(1000).then(red.kill).then(red.restart),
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
      await assertUndisturbed(Date.now());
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
    assert.equal((await nextFrame(red)).readings, 100 * sent);
    await red.deploy(vitalsNodes, "nodes");
    assert.equal(existsSync(join(red.userDir, "spatial-field", "index-index")), false);
    assert.equal((await vitalsOf(red)).threads, 0);
    await red.deploy(flow());
    assert.equal((await nextFrame(red)).readings, 0);
  });
});
