// What it costs to go past one machine, with Redis and Mosquitto on loopback, and what follows for 10 million sensors.
// It needs Linux, for the broker's CPU time. Name a part (ingest, stream or tiles) to run only that.
import { measureIngest } from "./distributed/ingest.js";
import { startRedis } from "./distributed/servers.js";
import { printSizing } from "./distributed/sizing.js";
import { measureStream } from "./distributed/stream.js";
import { measureTiles } from "./distributed/tiles.js";

async function main(): Promise<void> {
  const only = process.argv[2];
  const part = async <Costs>(name: string, measure: (redis: URL) => Promise<Costs>): Promise<Costs | undefined> =>
    !only || only === name ? measure(redis) : undefined;
  const redis = await startRedis();
  const tiles = await part("tiles", measureTiles);
  const stream = await part("stream", measureStream);
  const ingest = await part("ingest", measureIngest);
  if (ingest && stream && tiles) printSizing({ ...ingest, ...stream, ...tiles });
  process.exit();
}

void main();
