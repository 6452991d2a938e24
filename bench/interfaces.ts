// Each feature from a CSV file's bytes to its result, through a flow in real Node-RED, the command line and the library.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { flagOf } from "../lib/cli/command.js";
import { createReader, Field, type Raster, SpatialField, writeRaster } from "../lib/library.js";
import { median, printTable, scratchFile } from "./measure.js";
import { loadSupport } from "./support.js";
import { SEED } from "./workloads.js";

const RUNS = 3;
const REGION = { bounds: "140.3,37.1,141.1,37.75" };
const WINDOW = { window: "5min", slide: "5min" };
/** The simulator's file starts five minutes earlier. */
const END = Date.UTC(2025, 0, 1, 0, 5);
const INPUTS = {
  "60 stations, 600 readings": { sensors: 60, interval: "30s", motion: "fixed" },
  "50,000 cars, 250,000 readings": { sensors: 50_000, interval: "1min" },
};

const lattice = (side: number): [lon: number, lat: number][] =>
  Array.from({ length: side * side }, (_, i) => [
    140.3 + (0.8 * (i % side)) / side,
    37.1 + (0.65 * Math.floor(i / side)) / side,
  ]);
const PLACES = lattice(100);
const POINTS = `lon,lat\n${PLACES.join("\n")}`;
const ZONES = lattice(10).map(([lon, lat], i) => {
  const ring = [
    [lon, lat],
    [lon + 0.08, lat],
    [lon + 0.08, lat + 0.065],
    [lon, lat + 0.065],
    [lon, lat],
  ];
  return { type: "Feature", properties: { name: `zone ${i}` }, geometry: { type: "Polygon", coordinates: [ring] } };
});
const QUERY = "SELECT RASTER(val, loc, idw) FROM sensors WINDOW 5min SLIDE 5min WHERE val > 0.05";

interface Feature {
  /** The nodes after the adapter. */
  nodes: object[];
  /** The arguments after the file. */
  command?: [name: string, ...args: string[]];
  library?(field: SpatialField): Promise<unknown>;
}

const flagsOf = (options: object): string[] =>
  Object.entries(options).map(([name, value]) => `${flagOf(name)}=${value}`);
const mapping = (query: object = {}): object[] => [
  { type: "field-interpolator", index: "index", ...WINDOW, ...query },
  { type: "field-grid-union" },
];
const rasterOf = (field: SpatialField, query: object = {}): Promise<Raster> =>
  field.raster({ ...WINDOW, ...query }, END);
const asking =
  (ask: (map: Field) => unknown) =>
  async (field: SpatialField): Promise<unknown> =>
    ask(new Field(await rasterOf(field)));

function map(query: object, format: string): Feature {
  return {
    nodes: [...mapping(query), { type: "field-raster-writer", format }],
    command: ["raster", ...flagsOf({ ...WINDOW, ...query, format, out: scratchFile("maps") })],
    library: async (field) => writeRaster(await rasterOf(field, query), { format }),
  };
}

const FEATURES: Record<string, Feature> = {
  "IDW to PNG": map({}, "png"),
  "IDW to contours": map({}, "contours"),
  "Kriging to GeoTIFF": map({ method: "kriging" }, "geotiff"),
  "`auto` to GeoTIFF": map({ method: "auto" }, "geotiff"),
  "5 frames to WebP": map({ frames: 5 }, "webp"),
  "A query to PNG": {
    nodes: [{ type: "field-query", index: "index", query: QUERY }, { type: "field-raster-writer" }],
    command: ["query", QUERY, "--out", scratchFile("maps")],
    library: async (field) => writeRaster(((await field.query(QUERY, {}, END)) as { raster: Raster }).raster),
  },
  "10,000 probes": {
    nodes: [{ type: "field-probe", index: "index", ...WINDOW, points: POINTS }],
    command: ["probe", "--points", scratchFile("points.csv"), ...flagsOf(WINDOW)],
    library: (field) => field.probe(POINTS, WINDOW, END),
  },
  "A map and 100 zones": {
    nodes: [
      ...mapping(),
      { type: "field-zones", zones: JSON.stringify({ type: "FeatureCollection", features: ZONES }) },
    ],
    library: asking((map) => ZONES.map((zone) => map.statistics({ within: JSON.stringify(zone) }))),
  },
  "A map and algebra": {
    nodes: [...mapping(), { type: "field-algebra", expression: "ln(value) * 1.8 + 32" }],
    library: asking((value) => Field.combine("ln(value) * 1.8 + 32", { value })),
  },
  Validation: {
    nodes: [{ type: "field-validate", index: "index", ...WINDOW }],
    command: ["validate", ...flagsOf(WINDOW)],
    library: (field) => field.validate(WINDOW, END),
  },
};

/** What this uses of test/support. */
interface Support {
  chain(...nodes: object[]): object[];
  sink(id: string): object;
  startNodeRed(): Promise<{
    deploy(flow: object[]): Promise<void>;
    send(id: string, message: object): void;
    messages(id: string): { all: unknown[] };
    log(): string;
    stop(): Promise<void>;
  }>;
}

const cli = (...args: string[]): Promise<unknown> =>
  promisify(execFile)(process.execPath, [join(__dirname, "../lib/cli/main.js"), ...args], {
    maxBuffer: Infinity,
  });

/** The median, after one run to warm up. */
async function time(job: () => unknown): Promise<number> {
  const spans = [];
  for (let run = 0; run <= RUNS; run++) {
    const began = performance.now();
    await job();
    spans.push(performance.now() - began);
  }
  return Math.round(median(spans.slice(1)));
}

async function timeLibrary(use: NonNullable<Feature["library"]>, bytes: Buffer): Promise<number> {
  const field = new SpatialField({ ...REGION, clock: "replay" });
  const ms = await time(async () => {
    field.reset();
    for (const batch of createReader().read(bytes).batches) field.insert(batch);
    await use(field);
  });
  await field.close();
  return ms;
}

async function main(): Promise<void> {
  const { chain, sink, startNodeRed } = await loadSupport<Support>("flow", "node-red");
  const red = await startNodeRed();
  const file = scratchFile("readings.csv");
  writeFileSync(scratchFile("points.csv"), POINTS);

  async function timeFlow(nodes: object[], bytes: Buffer): Promise<number> {
    const all = [{ type: "field-sensor-adapter", index: "index" }, ...nodes].map((node, at) => ({
      id: `n${at}`,
      ...node,
    }));
    await red.deploy([]);
    await red.deploy([{ id: "index", type: "field-index", clock: "replay", ...REGION }, ...chain(...all, sink("out"))]);
    const results = red.messages("out").all;
    return time(async () => {
      results.length = 0;
      red.send("n0", { payload: bytes });
      red.send("n0", { complete: true });
      while (results.length === 0) {
        if (red.log().includes("[error]")) throw new Error(red.log());
        await sleep(1);
      }
    });
  }

  try {
    for (const [label, simulation] of Object.entries(INPUTS)) {
      await cli("simulate", ...flagsOf({ ...REGION, ...simulation, seed: SEED, out: file }));
      const bytes = readFileSync(file);
      const rows = [];
      for (const [feature, { nodes, command, library }] of Object.entries(FEATURES)) {
        rows.push([
          feature,
          await timeFlow(nodes, bytes),
          command ? await time(() => cli(command[0], file, ...command.slice(1), ...flagsOf(REGION))) : "",
          library ? await timeLibrary(library, bytes) : "",
        ]);
      }
      printTable([`${label}, ms`, "Flow", "Command, whole process", "Library"], rows);
    }
  } finally {
    await red.stop();
  }
}

void main();
