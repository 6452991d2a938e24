import assert from "node:assert/strict";
import { connectAsync } from "mqtt";
import { valuesOf } from "../support/engine.mjs";
import { chain, mqttIn, sink } from "../support/flow.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";

describe("a home's broker, through Mosquitto and Node-RED", () => {
  let broker, client, red;
  after(() => Promise.all([client?.endAsync(true), red?.stop()]).then(() => broker?.stop()));

  it("maps Zigbee2MQTT, Tasmota and bare numbers with one adapter, and leaves out a retained value", async () => {
    broker = await startMosquitto();
    client = await connectAsync(broker.url);
    await client.publishAsync("zigbee2mqtt/hall", '{"temperature":99}', { retain: true, qos: 1 });
    const positions = "id,x,y\nhall,0.5,0.5\nattic,1.5,0.5\ncellar,2.5,0.5";
    red = await startNodeRed({
      flows: [
        { id: "index", type: "field-index", extent: "0,0,3,1", cell: 1, lateness: 0, threads: 1 },
        ...mqttIn("in", broker.port, "#", { wires: [["adapter"]] }),
        ...chain(
          {
            id: "adapter",
            type: "field-sensor-adapter",
            index: "index",
            value: "temperature",
            positions,
            wires: [[], ["rejects"]],
          },
          { id: "query", type: "field-interpolator", index: "index", slide: "250ms", anisotropy: 1e6 },
          { id: "union", type: "field-grid-union" },
          sink("out"),
        ),
        sink("rejects"),
      ],
    });
    assert.equal((await red.messages("rejects").next()).payload.code, "retained");

    const messages = {
      "zigbee2mqtt/bridge/state": "online",
      "zigbee2mqtt/hall": '{"temperature":20,"linkquality":80}',
      "zigbee2mqtt/shed": '{"temperature":5}',
      "tele/attic/SENSOR": '{"Time":"1970-01-01T00:05:00","DS18B20":{"temperature":30}}',
      "home/cellar/temperature": "10",
    };
    for (const [topic, text] of Object.entries(messages)) await client.publishAsync(topic, text, { qos: 1 });
    const { payload } = await red.messages("out").next((message) => message.payload.sensors?.total === 3);
    assert.deepEqual(valuesOf(payload).map(Math.round), [20, 30, 10]);
    const status = "3 readings; 1 skipped; rejected 1 retained, 1 no-position; no position: shed";
    await red.statuses("adapter").next(({ text }) => text === status);
  });
});
