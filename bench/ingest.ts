// Readings per second of CPU time, from a payload or file to batches, and on into the index.
import { Engine } from "../lib/engine/engine.js";
import { createReader, type Intake } from "../lib/ingest/reader.js";
import { parseSettings } from "../lib/settings/declare.js";
import { engineSettings } from "../lib/settings/engine.js";

import { median, printTable } from "./measure.js";
import { optionsFor, type Sample, systems } from "./payloads.js";

const START = Date.UTC(2024, 4, 20);
const SENSORS = 4096;
const RUNS = 3;

interface Workload {
  name: string;
  options?: object;
  count: number;
  messages(samples: Sample[]): { payload: unknown; topic?: string }[];
}

function samplesOf(count: number): Sample[] {
  return Array.from({ length: count }, (_, at) => {
    const sensor = at % SENSORS;
    const [lon, lat] = [0.7548777, 0.5698403].map((step) => Math.round(((sensor * step) % 1) * 1e6) / 1e6);
    return { id: `s${sensor}`, time: START + at * 1000, lon: 13 + lon, lat: 52 + lat, value: (at % 9973) / 100 };
  }).map((sample) => ({ ...sample, lon: Number(sample.lon.toFixed(6)), lat: Number(sample.lat.toFixed(6)) }));
}

function file(name: string, write: (samples: Sample[]) => string, options?: object): Workload {
  return { name, options, count: 65_536, messages: (samples) => [{ payload: Buffer.from(write(samples)) }] };
}

function table(row: (cells: string[]) => string, timeOf = (time: number) => new Date(time).toISOString()) {
  return (samples: Sample[]): string => {
    const rows = samples.map(({ id, time, lon, lat, value }) => row([id, timeOf(time), lon, lat, value].map(String)));
    return [row(["id", "time", "lon", "lat", "value"]), ...rows].join("\n");
  };
}

function columns(name: string, axes: Record<string, (sample: Sample) => number>): Workload {
  const parts = { ...axes, time: ({ time }: Sample) => time, value: ({ value }: Sample) => value };
  return {
    name,
    count: 262_144,
    messages(samples) {
      const numbers = Object.entries(parts).map(([key, part]) => [key, Float64Array.from(samples, part)]);
      return [{ payload: { id: Uint32Array.from(samples, (_, at) => at % SENSORS), ...Object.fromEntries(numbers) } }];
    },
  };
}

const commas = (cells: string[]): string => cells.join(",");
const dayFirst = (time: number): string =>
  new Date(time).toISOString().replace(/(\d+)-(\d+)-(\d+)T(.{8}).*/, "$3/$2/$1 $4");
const geojson = (samples: Sample[]): string =>
  JSON.stringify({ type: "FeatureCollection", features: samples.map(systems.geojson.payload) });

const workloads: Workload[] = [
  columns("Columns, x/y", { x: ({ lon }) => 370_000 + (lon - 13) * 6e4, y: ({ lat }) => 5_765_000 + (lat - 52) * 1e5 }),
  columns("Columns, lon/lat", { lon: ({ lon }) => lon, lat: ({ lat }) => lat }),
  { name: "Array of objects", count: 131_072, messages: (samples) => [{ payload: samples }] },
  {
    name: "An object a message",
    count: 65_536,
    messages: (samples) => samples.map((payload) => ({ payload, topic: "sensors" })),
  },
  {
    name: "A bare number a message",
    options: optionsFor({ ...systems.plain, unplaced: true }, samplesOf(SENSORS)),
    count: 32_768,
    messages: (samples) =>
      samples.map(({ id, value }) => ({ payload: String(value), topic: `home/${id}/temperature` })),
  },
  ...Object.entries(systems).map(([name, system]) => ({
    name: `Text a message: ${name}`,
    options: optionsFor(system, samplesOf(SENSORS)),
    count: 16_384,
    messages: (samples: Sample[]) =>
      samples.map((sample) => {
        const payload = system.payload(sample);
        return {
          payload: typeof payload === "string" ? payload : JSON.stringify(payload),
          topic: system.topic?.(sample),
        };
      }),
  })),
  file("CSV", table(commas)),
  file(
    "CSV, every cell quoted",
    table((cells) => `"${cells.join('","')}"`),
  ),
  file(
    "CSV, semicolons and decimal commas",
    table((cells) => cells.join(";").replaceAll(".", ","), dayFirst),
  ),
  file("CSV, local times", table(commas, dayFirst), { timeZone: "Europe/Berlin" }),
  file("CSV, a time pattern", table(commas, dayFirst), { timeFormat: "dd/MM/yyyy HH:mm:ss" }),
  file("JSON", (samples) => JSON.stringify(samples.map(systems.plain.payload))),
  file("JSON Lines", (samples) => samples.map((sample) => JSON.stringify(systems.plain.payload(sample))).join("\n")),
  file("GeoJSON", geojson, systems.geojson.options),
  file("bGeigie log", (samples) => samples.map(systems.bgeigie.payload).join("\n")),
];

/** Thousands of readings a second. `store` returns how many of an intake's readings it refused. */
function rateOf(
  { name, options = {}, count }: Workload,
  messages: ReturnType<Workload["messages"]>,
  store: (intake: Intake) => number,
): number {
  const reader = createReader(options);
  let readings = 0;
  const before = process.cpuUsage();
  for (const { payload, topic } of messages) {
    const slices = reader.slices(payload, { arrival: START + readings, topic });
    for (let done = false; !done;) {
      const step = slices.next();
      for (const batch of step.value.batches) readings += batch.count;
      readings -= store(step.value);
      done = step.done ?? false;
    }
  }
  const { user, system } = process.cpuUsage(before);
  if (readings !== count) throw new Error(`${name} gave ${readings} of ${count} readings`);
  return Math.round((count / (user + system)) * 1000);
}

async function main(filter = ""): Promise<void> {
  const engine = new Engine(parseSettings(engineSettings, { bounds: "13,52,14,53", clock: "replay", threads: 1 }));
  const rows = workloads
    .filter(({ name }) => name.includes(filter))
    .map((workload) => {
      const messages = workload.messages(samplesOf(workload.count));
      const rates = [() => 0, ({ batches }: Intake) => engine.insert(batches).length].map((store) =>
        median(Array.from({ length: RUNS }, () => (engine.reset(), rateOf(workload, messages, store)))),
      );
      return [workload.name, ...rates.map((rate) => (rate * 1000).toLocaleString("en"))];
    });
  await engine.close();
  printTable(["Input", "Readings/s, read", "Readings/s, read and indexed"], rows);
}

void main(process.argv[2]);
