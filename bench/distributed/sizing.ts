// The sizing model of docs/scaling.md: measured costs, multiplied out.
import { printTable } from "../measure.js";
import type { IngestCosts } from "./ingest.js";
import { rounded } from "./servers.js";
import type { StreamCosts } from "./stream.js";
import type { TileCosts } from "./tiles.js";

const SENSORS = 10_000_000;
/** In seconds: between a sensor's readings, of the window, and between maps. */
const [INTERVAL, WINDOW, SLIDE] = [60, 180, 60];
const GRID_SIDE = 4096;

export function printSizing(costs: IngestCosts & StreamCosts & TileCosts): void {
  const rate = SENSORS / INTERVAL;
  const held = rate * WINDOW;
  const cells = (GRID_SIDE / 512) ** 2;
  // A frame's cost grows with its cells or with its readings. Whichever grows more is taken for both.
  const framesPerSecond = Math.max(cells, held / costs.readings) / SLIDE;
  const parts = [
    { name: "Mosquitto", cores: rate * costs.broker, spread: "" },
    { name: "Ingesters", cores: rate * costs.ingester, spread: "processes and machines" },
    { name: "Redis, for the stream", cores: rate * (costs.redisWrite + costs.redisRead), spread: "" },
    { name: "The index, taking readings", cores: rate * costs.index, spread: "" },
    { name: "The index, making orders", cores: framesPerSecond * costs.ordering, spread: "its threads" },
    { name: "Workers, kriging", cores: framesPerSecond * costs.kriging, spread: "threads and machines" },
  ];
  const limitOf = (cores: number): string => `${rounded(SENSORS / cores / 1e6)} million`;
  console.log(
    `A projection, not a measurement: ${rounded(SENSORS)} sensors each send a message of QoS 1 a minute ` +
      `(${rounded(rate)} a second). Each minute, a ${WINDOW / 60}-minute window is kriged on ${GRID_SIDE} × ${GRID_SIDE} cells.\n`,
  );
  printTable(
    ["Part", "Cores", "Spreads over", "Sensors that fill its one core"],
    parts.map(({ name, cores, spread }) => [name, cores.toFixed(2), spread || "nothing", spread ? "" : limitOf(cores)]),
  );
  const gigabytes = (bytes: number): string => `${rounded((rate * (WINDOW + SLIDE) * bytes) / 1e9)} GB`;
  const [first] = parts.filter(({ spread }) => !spread).sort((a, b) => b.cores - a.cores);
  console.log(
    `The readings take ${gigabytes(costs.streamBytes)} in Redis and ${gigabytes(costs.indexBytes)} in the index, besides ` +
      `the sensors' ids. The first bottleneck: ${first.name}, at about ${limitOf(first.cores)} sensors.\n`,
  );
}
