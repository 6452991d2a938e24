// What probes, zones and algebra cost beside a frame of 512 × 512, and how long each holds the event loop.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { Point } from "../lib/geo/projection.js";
import { readShape } from "../lib/geo/shape.js";
import { type Frame, framesOf } from "../lib/model/frame.js";
import { SECOND } from "../lib/model/units.js";
import { algebraOrder } from "../lib/query/algebra.js";
import { parseFormula } from "../lib/query/formula.js";
import { readPlaces } from "../lib/query/places.js";
import { Prober, probesOf, sampleFrame } from "../lib/query/probe.js";
import { aside } from "../lib/query/side-thread.js";
import { Zones } from "../lib/query/zones.js";
import { parseSettings } from "../lib/settings/declare.js";
import { querySettings } from "../lib/settings/query.js";
import { zoneSettings } from "../lib/settings/zones.js";
import { seededRandom } from "../lib/simulate/random.js";
import { median, printTable } from "./measure.js";
import { batchOf, PLAIN_QUERY, replayEngine, WINDOW_TICKS } from "./slide.js";
import { type LayoutName, READINGS, SEED, workload } from "./workloads.js";

const SIZE = 512;
const RUNS = 7;
const GAMMA = "(ln(rh / 100) + 17.62 * t / (243.12 + t))";
const INPUTS: [LayoutName, number][] = [
  ["uniform", 100],
  ["uniform", 10_000],
  ["uniform", READINGS],
  ["roads", READINGS],
];

/** Medians of the time taken, the CPU time of all threads, and the longest stall of the event loop. */
async function measure(job: () => Promise<unknown>): Promise<string> {
  const runs: number[][] = [];
  for (let run = -3; run < RUNS; run++) {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await sleep(3);
    const [began, cpu] = [performance.now(), process.cpuUsage()];
    await job();
    const [took, { user, system }] = [performance.now() - began, process.cpuUsage(cpu)];
    await sleep(3);
    delay.disable();
    if (run >= 0) runs.push([took, (user + system) / 1000, delay.max / 1e6]);
  }
  return [0, 1, 2].map((figure) => median(runs.map((run) => run[figure])).toFixed(0)).join(" / ");
}

/** 10 × 10 ragged districts that cover most of the grid. */
function districts(corners: number): object {
  const side = SIZE / 10;
  const ring = (i: number): Point[] =>
    Array.from({ length: corners }, (_, corner) => {
      const angle = (2 * Math.PI * corner) / corners;
      const radius = side * (0.55 + 0.05 * Math.sin(9 * angle + i));
      return [
        ((i % 10) + 0.5) * side + radius * Math.cos(angle),
        (Math.floor(i / 10) + 0.5) * side + radius * Math.sin(angle),
      ];
    });
  const features = Array.from({ length: 100 }, (_, i) => ({
    type: "Feature",
    geometry: { type: "Polygon", coordinates: [ring(i)] },
  }));
  return { type: "FeatureCollection", features };
}

async function column(layout: LayoutName, count: number): Promise<Map<string, string>> {
  const engine = replayEngine(SIZE, 1);
  const settings = parseSettings(querySettings, PLAIN_QUERY);
  const end = WINDOW_TICKS * SECOND;
  engine.index.fitPanes(end, 4 * SECOND);
  engine.insert([batchOf(workload(layout, count), 0, WINDOW_TICKS)]);
  const [frame] = framesOf(await engine.evaluate(settings, end));
  const shifted = { ...frame, grid: { ...frame.grid, west: 0.3, cell: 1.01 } };

  const random = seededRandom(SEED, "noise");
  const points = Array.from({ length: 10_000 }, () => ({ x: random() * SIZE, y: random() * SIZE }));
  const read = (): ReturnType<typeof readPlaces> => readPlaces(points, engine.grid, { route: false, step: undefined });
  const prober = new Prober(engine, settings);
  const rules = parseSettings(zoneSettings, { threshold: 10 });
  const [simple, detailed] = [16, 1000].map((corners) => new Zones(readShape(districts(corners)), rules));
  const combine = (expression: string, other: Frame): (() => Promise<unknown>) => {
    const formula = parseFormula(expression);
    return () =>
      aside("combine", algebraOrder(formula, [{ frame }, { frame: other }], { grid: undefined, sampling: "bilinear" }));
  };

  const jobs: Record<string, () => Promise<unknown>> = {
    "A frame": () => engine.evaluate(settings, end),
    "10,000 probes of the readings": async () => {
      const places = await read();
      return probesOf(places, await engine.withWindow(settings, end, (window) => prober.estimate(window, places)));
    },
    "10,000 probes of a frame": async () => {
      const places = await read();
      return probesOf(places, [sampleFrame(frame, places, "cell")]);
    },
    "100 zones of 16 corners": () => simple.statistics(frame),
    "100 zones of 1,000 corners": () => detailed.statistics(frame),
    "Regions above a threshold": () => simple.regions(frame, 10),
    "`a - b`": combine("a - b", frame),
    "`a - b` on different grids": combine("a - b", shifted),
    "Dew point": combine(`243.12 * ${GAMMA} / (17.62 - ${GAMMA})`, frame),
  };
  const figures = new Map<string, string>();
  for (const [name, job] of Object.entries(jobs)) figures.set(name, await measure(job));
  await engine.close();
  return figures;
}

async function main(): Promise<void> {
  const columns: Map<string, string>[] = [];
  for (const [layout, count] of INPUTS) columns.push(await column(layout, count));
  console.log("Milliseconds with one worker thread: time taken / CPU time / longest stall of the event loop.\n");
  printTable(
    ["Job", ...INPUTS.map(([layout, count]) => `${count.toLocaleString("en")} readings, ${layout}`)],
    [...columns[0].keys()].map((name) => [name, ...columns.map((figures) => figures.get(name) ?? "")]),
  );
}

void main();
