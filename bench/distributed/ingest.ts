// One ingester against Node-RED's `mqtt in`. Each runs in this process in turn, under a flood of the same messages.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import RED from "node-red";
import { Connection } from "../../lib/distribute/connection.js";
import { Ingester } from "../../lib/distribute/ingester.js";
import { parseSettings } from "../../lib/settings/declare.js";
import { readerSettings } from "../../lib/ingest/settings.js";
import { median, printTable, scratchFile, times } from "../measure.js";
import { ownCpu, redisCpu, rounded, startBroker } from "./servers.js";

const MESSAGES = 40_000;
const ROUNDS = 3;

/** CPU seconds for each message of QoS 1. */
export interface IngestCosts {
  broker: number;
  ingester: number;
  redisWrite: number;
}

type Broker = Awaited<ReturnType<typeof startBroker>>;

/** An MQTT 3.1.1 session as bytes, so that publishing costs this process next to nothing. */
function flood(topic: string, qos: 0 | 1): Buffer {
  const packets = [Buffer.from("\x10\x0c\0\x04MQTT\x04\x02\0\0\0\0", "latin1")];
  for (let i = 1; i <= MESSAGES; i++) {
    const [lon, lat, value] = [140, 37, 20].map((least) => Number((least + Math.random()).toFixed(6)));
    const payload = JSON.stringify({ id: `sensor-${i}`, time: Date.now(), lon, lat, value });
    const id = qos ? [i >> 8, i & 255] : [];
    const body = Buffer.concat([
      Buffer.of(0, topic.length),
      Buffer.from(topic),
      Buffer.of(...id),
      Buffer.from(payload),
    ]);
    packets.push(Buffer.of(0x30 | (qos << 1), body.length), body);
  }
  return Buffer.concat(packets);
}

/** The median CPU seconds for each message, by each of `meters`. A first round warms up. */
async function costs(
  broker: Broker,
  bytes: Buffer,
  received: () => number,
  meters: (() => number | Promise<number>)[],
): Promise<number[]> {
  const read = (): Promise<number[]> => Promise.all(meters.map((meter) => meter()));
  const rounds: number[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const [goal, before] = [received() + MESSAGES, await read()];
    const socket = connect(broker.port, "127.0.0.1").resume();
    socket.write(bytes);
    for (const deadline = Date.now() + 30_000; received() < goal; await sleep(20)) {
      if (Date.now() > deadline) throw new Error(`${goal - received()} messages did not come`);
    }
    rounds.push((await read()).map((after, i) => (after - before[i]) / MESSAGES));
    socket.destroy();
  }
  return meters.map((_, i) => median(rounds.slice(1).map((round) => round[i])));
}

async function ingesterCosts(redis: URL, broker: Broker, qos: 0 | 1): Promise<IngestCosts> {
  const connection = await Connection.reach(redis);
  const topic = `ours${qos}`;
  const address = new URL(`mqtt://127.0.0.1:${broker.port}`);
  const options = { broker: address, topic: [topic], group: "bench", clientId: topic, session: 0, qos };
  const ingester = new Ingester(connection, options, parseSettings(readerSettings, {}));
  await ingester.start();
  const meters = [ownCpu, broker.cpu, () => redisCpu(connection.redis)];
  const all = await costs(broker, flood(topic, qos), () => ingester.stored, meters);
  await ingester.stop();
  return { ingester: all[0], broker: all[1], redisWrite: all[2] };
}

async function mqttInCost(broker: Broker, qos: 0 | 1): Promise<number> {
  const topic = `theirs${qos}`;
  const placed = { z: "tab", x: 0, y: 0 };
  const flows = [
    { id: "tab", type: "tab" },
    {
      id: "broker",
      type: "mqtt-broker",
      broker: "127.0.0.1",
      port: broker.port,
      protocolVersion: 5,
      cleansession: true,
    },
    { id: "in", type: "mqtt in", broker: "broker", topic, qos, datatype: "auto-detect", wires: [["empty"]], ...placed },
    { id: "empty", type: "function", func: "", outputs: 0, wires: [], ...placed },
  ];
  await Promise.all([
    once(RED.events, "flows:started"),
    RED.runtime.flows.setFlows({ flows: { flows }, deploymentType: "full" } as never),
  ]);
  await sleep(300);
  const sink = (RED.nodes as unknown as RED.NodeAPI["nodes"]).getNode("empty");
  const receive = sink.receive.bind(sink);
  let received = 0;
  sink.receive = (message) => (received++, receive(message));
  return (await costs(broker, flood(topic, qos), () => received, [ownCpu]))[0];
}

export async function measureIngest(redis: URL): Promise<IngestCosts> {
  const broker = await startBroker();
  const ours = [await ingesterCosts(redis, broker, 0), await ingesterCosts(redis, broker, 1)];
  const userDir = scratchFile("node-red");
  mkdirSync(userDir);
  const quiet = { logging: { console: { level: "error" } }, telemetry: { enabled: false } };
  (RED.init as (settings: unknown) => void)({ userDir, flowFile: "flows.json", httpAdminRoot: false, ...quiet });
  await Promise.all([once(RED.events, "flows:started"), RED.start()]);
  const theirs = [await mqttInCost(broker, 0), await mqttInCost(broker, 1)];
  printTable(
    ["Readings a CPU-second, one in each JSON message", "`mqtt in` to an empty function", "One ingester", "Ratio"],
    ours.map(({ ingester }, qos) => [
      `QoS ${qos}`,
      rounded(1 / theirs[qos]),
      rounded(1 / ingester),
      times(theirs[qos] / ingester),
    ]),
  );
  return ours[1];
}
