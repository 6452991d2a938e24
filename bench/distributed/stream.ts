// An index reading the stream, as when it refills.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { Connection } from "../../lib/distribute/connection.js";
import { READINGS } from "../../lib/distribute/keys.js";
import { StreamReader } from "../../lib/distribute/stream-reader.js";
import { StreamWriter } from "../../lib/distribute/stream-writer.js";
import { Engine } from "../../lib/engine/engine.js";
import { parseSettings } from "../../lib/settings/declare.js";
import { engineSettings } from "../../lib/settings/engine.js";
import { printTable } from "../measure.js";
import { ownCpu, redisCpu, redisFigure, rounded } from "./servers.js";

const COUNT = 2_000_000;
const BATCH = 10_000;

/** For each reading: CPU seconds, and bytes. */
export interface StreamCosts {
  index: number;
  redisRead: number;
  streamBytes: number;
  indexBytes: number;
}

interface Fleet {
  sensors: number;
  geographic: boolean;
  idOf(sensor: number): string;
}

async function fill({ redis }: Connection, { sensors, geographic, idOf }: Fleet): Promise<void> {
  await redis.del(READINGS);
  const writer = new StreamWriter(redis);
  const [west, south, side] = geographic ? [140, 37, 1] : [0, 0, 1e5];
  const start = Date.now() - 60_000;
  for (let from = 0; from < COUNT; from += BATCH) {
    const column = <T>(of: (i: number) => T): T[] => Array.from({ length: BATCH }, (_, i) => of(from + i));
    writer.add({
      count: BATCH,
      geographic,
      x: column(() => west + side * Math.random()),
      y: column(() => south + side * Math.random()),
      time: column((i) => start + Math.floor((60_000 * i) / COUNT)),
      value: column(Math.random),
      // Sensors report in no order.
      id: column((i) => idOf((i * 7919) % sensors)),
    });
    await writer.flush();
  }
}

async function measure(connection: Connection, fleet: Fleet): Promise<StreamCosts & { row: string[] }> {
  const { redis } = connection;
  await fill(connection, fleet);
  const region = fleet.geographic ? { bounds: "140,37,141,38" } : { extent: "0,0,100000,100000" };
  const engine = new Engine(parseSettings(engineSettings, { ...region, threads: 1 }));
  const reader = new StreamReader(connection, { take: (batch) => engine.insert([batch]), reject() {} });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const [server, cpu, began] = [await redisCpu(redis), ownCpu(), performance.now()];
  delay.enable();
  await reader.read();
  delay.disable();
  const [seconds, spent] = [(performance.now() - began) / 1000, ownCpu() - cpu];
  if (engine.index.count !== COUNT) throw new Error(`The index took ${engine.index.count} of ${COUNT} readings`);
  const costs = {
    index: spent / COUNT,
    redisRead: ((await redisCpu(redis)) - server) / COUNT,
    streamBytes: (await redisFigure(redis, "used_memory_dataset")) / COUNT,
    indexBytes: engine.index.bytes / COUNT,
  };
  await Promise.all([engine.close(), redis.del(READINGS)]);
  return { ...costs, row: [COUNT / seconds, COUNT / spent, delay.percentile(99) / 1e6].map(rounded) };
}

export async function measureStream(redis: URL): Promise<StreamCosts> {
  const connection = await Connection.reach(redis);
  const named = (sensor: number): string => `sensor-${sensor}`;
  const fleets: Record<string, Fleet> = {
    "250,000 numbered sensors, x/y": { sensors: 250_000, geographic: false, idOf: String },
    "250,000 numbered sensors, lon/lat": { sensors: 250_000, geographic: true, idOf: String },
    "250,000 named sensors, lon/lat": { sensors: 250_000, geographic: true, idOf: named },
    "1,000,000 named sensors, lon/lat": { sensors: 1_000_000, geographic: true, idOf: named },
  };
  const results = [];
  for (const [name, fleet] of Object.entries(fleets)) results.push({ name, ...(await measure(connection, fleet)) });
  printTable(
    [
      "An index reading the stream",
      "Readings a second",
      "Readings a CPU-second",
      "Event-loop delay, 99th percentile, ms",
    ],
    results.map(({ name, row }) => [name, ...row]),
  );
  connection.close();
  return results[results.length - 1];
}
