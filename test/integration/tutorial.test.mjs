import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import mqtt from "mqtt";
import { MapView, PAGE, useDashboard } from "../support/map.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

describe("the tutorial", () => {
  let broker;
  before(async () => (broker = await startMosquitto()));
  after(() => broker?.stop());
  const rig = useDashboard();

  it("leads from its three messages to a map", async () => {
    const flow = JSON.parse(read("examples/my-sensors.json"));
    await rig.red.deploy(flow.map((node) => (node.type === "mqtt-broker" ? { ...node, port: broker.port } : node)));
    await rig.red.statuses("mine-in").next(({ fill }) => fill === "green");
    const page = await rig.visit(`${rig.red.url}/dashboard/sensors`, PAGE);
    const map = new MapView(page, "mine-map");
    await map.part("stage").waitFor();

    const client = await mqtt.connectAsync(broker.url);
    for (const [, topic, message] of read("docs/tutorial.md").matchAll(/^mosquitto_pub -t (\S+) -m '(.*)'$/gm)) {
      await client.publishAsync(topic, message, { qos: 1 });
    }
    await client.endAsync();

    await map.says("facts", /^3 sensors/);
    const { x, y, width, height } = await map.part("field").boundingBox();
    const value = await map.valueAt([x + width / 2, y + height / 2]);
    assert.ok(value > 18 && value < 18.5, `${value} near Mitte`);
  });
});
