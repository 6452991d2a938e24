import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeBatch } from "../../dist/lib/formats/batch-codec.js";
import { recordsOf } from "../../dist/lib/formats/pane-log/records.js";
import { randomFrom } from "./engine.mjs";
import { chain, mqttIn, sink } from "./flow.mjs";
import { vitalsNodes } from "./vitals.mjs";
import { until } from "./wait.mjs";

/** MQTT to frames at `out`. Each of `index`, `query` and `union` changes the node of that name. */
export function liveFlow(port, { index, query, union } = {}) {
  const [broker, input] = mqttIn("in", port, "sensors/#", { wires: [["arrived"]] });
  return [
    { id: "index", type: "field-index", bounds: "13,52,14,53", size: 48, lateness: "100ms", threads: 1, ...index },
    broker,
    ...chain(
      input,
      { id: "adapter", type: "field-sensor-adapter", index: "index", wires: [[], ["rejects"], ["health"]] },
      { id: "query", type: "field-interpolator", index: "index", window: "24h", slide: "200ms", ...query },
      { id: "union", type: "field-grid-union", ...union },
      sink("out"),
    ),
    sink("arrived"),
    sink("rejects"),
    sink("health"),
    ...vitalsNodes,
  ];
}

/** Readings of the last 20 hours. */
export function lastDay(count, seed = 1) {
  const [random, now] = [randomFrom(seed), Date.now()];
  const place = () => ({ lon: 13 + random(), lat: 52 + random() });
  const time = () => now - Math.round(random() * 72e6);
  return Array.from({ length: count }, (_, i) => ({ id: `s${seed}-${i}`, time: time(), ...place(), value: random() }));
}

export const connected = (red) => red.statuses("in").next(({ fill }) => fill === "green");

/** Resolves once `mqtt in` has its subscription, which is later than its status says. */
export async function subscribed(red, client) {
  const topic = `sensors/${randomUUID()}`;
  const arrived = () => red.messages("arrived").all.some((message) => message.topic === topic);
  await until(() => client.publishAsync(topic, "[]", { qos: 1 }).then(arrived), "the subscription");
}

/** The first frame that ends from now on and that `wanted` accepts. */
export async function nextFrame(red, wanted = () => true, from = Date.now()) {
  return (await red.messages("out").next(({ payload }) => payload.end >= from && wanted(payload))).payload;
}

export function logFiles(red) {
  const folder = join(red.userDir, "spatial-field", "index-index");
  return readdirSync(folder)
    .filter((name) => name.includes("readings"))
    .map((name) => join(folder, name));
}

/** How many readings the log's sound records hold. */
export function logged(red) {
  const records = logFiles(red).flatMap((path) => [...recordsOf(readFileSync(path))].filter(Buffer.isBuffer));
  return records.reduce((sum, record) => sum + decodeBatch(record).count, 0);
}
