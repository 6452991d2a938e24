// The experiments in section 6 of Whittier et al. (2013), with the error against the simulator's true field.
// Usage: node dist/bench/experiments.js [--size 512] [--threads N]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type RasterOptions, SpatialField } from "../lib/query/spatial-field.js";
import { projectionOf } from "../lib/geo/crs.js";
import type { Projection } from "../lib/geo/projection.js";
import { InputError } from "../lib/model/errors.js";
import { cellsOf, framesOf, type Raster } from "../lib/model/frame.js";
import { centreX, centreY } from "../lib/model/grid.js";
import { SECOND } from "../lib/model/units.js";
import { seededRandom } from "../lib/simulate/random.js";
import { createSimulator, type Simulator } from "../lib/simulate/simulator.js";

/** The paper's window, in ticks. A tick is a second here, and weighs as much as a cell. */
const WINDOW = 32;
const START = Date.UTC(2025, 0, 1);
const END = START + WINDOW * SECOND;
/** The error is taken at every so many cells, across and down. */
const ERROR_STRIDE = 4;

const { values: flags } = parseArgs({ options: { size: { type: "string" }, threads: { type: "string" } } });
const size = Number(flags.size ?? 512);
/** The paper's 256K sensors are one for each of its cells. */
const SENSORS = size * size;

/** The share of the sensors that report in each tick of the window. */
type Rates = number[];
const steady = (rate: number): Rates => Array<number>(WINDOW).fill(rate);
/** Between 1/64 and 1/4, with a mean of about 1/16. */
const VARYING: Rates = Array.from({ length: WINDOW }, (_, tick) => 1 / 64 + (15 / 64) * (((tick * 13) % 32) / 31) ** 4);

/** One window of readings in an engine. */
class Trial {
  private readonly field: SpatialField;
  private readonly simulator: Simulator;
  private readonly checkpoints: { cell: number; lon: number; lat: number }[] = [];

  constructor(roads: string, sensors: number, rates: Rates) {
    const { region } = createSimulator({ roads, sensors: 1 });
    this.field = new SpatialField({ ...region, size, clock: "replay", threads: flags.threads });
    const { grid } = this.field;
    const highest = Math.max(...rates);
    // Cars and wind both cover about a cell in a tick.
    const motion = { speed: grid.cell * 3.6, drift: `${size}s` };
    this.simulator = createSimulator({ roads, sensors, interval: `${1 / highest}s`, ...motion }, START);
    const random = seededRandom(0, "timing");
    rates.forEach((rate, tick) => {
      const readings = this.simulator.read(START + (tick + 1) * SECOND).filter(() => random() < rate / highest);
      const [reject] = this.field.insert(readings);
      if (reject) throw new Error(reject.reason);
    });

    const projection = projectionOf(grid.crs) as Projection;
    for (let row = 0; row < grid.rows; row += ERROR_STRIDE) {
      for (let column = 0; column < grid.columns; column += ERROR_STRIDE) {
        const [lon, lat] = projection.inverse(centreX(grid, column), centreY(grid, row));
        this.checkpoints.push({ cell: row * grid.columns + column, lon, lat });
      }
    }
  }

  /** Evaluates the window once, with a radius in cells. Gives the time, the error and the share of cells with data. */
  async measure({ radius = 16, ...query }: Query): Promise<string[]> {
    const { cell } = this.field.grid;
    const paper = { window: `${WINDOW}s`, anisotropy: 1 / cell, repeats: "all", dots: 0, radius: radius * cell };
    const began = performance.now();
    const raster = await this.field.raster({ ...paper, ...query }, END);
    return [(performance.now() - began).toFixed(0), ...this.score(raster)];
  }

  private score(raster: Raster): string[] {
    let [squares, covered, all] = [0, 0, 0];
    for (const frame of framesOf(raster)) {
      const cells = cellsOf(frame.bands.value);
      for (const point of this.checkpoints) {
        all++;
        if (Number.isNaN(cells[point.cell])) continue;
        covered++;
        squares += (cells[point.cell] - this.simulator.valueAt(point, frame.time)) ** 2;
      }
    }
    return [Math.sqrt(squares / covered).toFixed(3), `${((100 * covered) / all).toFixed(0)}%`];
  }

  close(): Promise<void> {
    return this.field.close();
  }
}

type Query = Omit<RasterOptions, "radius"> & { radius?: number };

const AKNN = { k: 4 };
const VIRTUAL_LIST = { k: "all" };

/** Rows that share their readings. */
interface Series {
  sensors?: number;
  rates?: Rates;
  rows: [label: string, query: Query][];
}

const bothMethods = (label: string, query: Query = {}): Series["rows"] => [
  [`${label}, AkNN`, { ...query, ...AKNN }],
  [`${label}, Virtual List`, { ...query, ...VIRTUAL_LIST }],
];

const EXPERIMENTS: Record<string, Series[]> = {
  "Radius in cells": [{ rows: [0.5, 1, 2, 4, 8, 16, 32].flatMap((radius) => bothMethods(`${radius}`, { radius })) }],
  "Neighbours (k)": [{ rows: [1, 2, 4, 8, "all"].map((k) => [`${k}`, { k }]) }],
  "Interpolation centre": [{ rows: ["end", "middle"].flatMap((centre) => bothMethods(centre, { centre })) }],
  "Movie frames, at a sampling rate of 1/16": [4, 2, 1].map((part) => {
    const sensors = Math.ceil(SENSORS / part);
    const label = (frames: number): string => `${frames} frames, ${sensors.toLocaleString("en")} sensors`;
    const rows: Series["rows"] = [8, 16, 32].map((frames) => [`${label(frames)}, AkNN`, { frames, ...AKNN }]);
    if (part === 1) rows.push([`${label(16)}, Virtual List`, { frames: 16, ...VIRTUAL_LIST }]);
    return { sensors, rates: steady(1 / 16), rows };
  }),
  "Sampling rate, with half the sensors": Object.entries({
    "1/64": steady(1 / 64),
    "1/16": steady(1 / 16),
    "1/4": steady(1 / 4),
    varying: VARYING,
  }).map(([label, rates]) => ({ sensors: Math.ceil(SENSORS / 2), rates, rows: bothMethods(label) })),
};

async function run(roads: string, { sensors = SENSORS, rates = steady(1 / 32), rows }: Series): Promise<string[][]> {
  const trial = new Trial(roads, sensors, rates);
  // New threads must start and compile. The odd radius keeps this from being a row's own query.
  for (const method of [AKNN, VIRTUAL_LIST]) await trial.measure({ ...method, radius: 3 });
  const results = [];
  for (const [, query] of rows) results.push(await trial.measure(query));
  await trial.close();
  return results;
}

async function main(): Promise<void> {
  const data = process.env.SPATIAL_FIELD_DATA;
  if (!data) throw new InputError("Set SPATIAL_FIELD_DATA to the folder that holds cambridge_streets.geojson");
  const networks = { Sparse: "sparse", Cambridge: join(data, "cambridge_streets.geojson") };
  const printRow = (cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

  console.log(`Simulated data: a field from 0.1 to 20, read with 3% noise, on ${size} cells along the longer side.
Unless a row says otherwise: ${SENSORS.toLocaleString("en")} sensors, of which 1/32 report in each tick of a ${WINDOW}-tick window;
k = 4, a radius of 16 cells, and the centre at the window's end. Virtual List is k = all.
A time is one evaluation of the window. RMSE is against the true field, over the cells that have data.`);
  for (const [title, allSeries] of Object.entries(EXPERIMENTS)) {
    const columns = Object.keys(networks).flatMap((name) => [`${name}: ms`, "RMSE", "With data"]);
    console.log();
    printRow([title, ...columns]);
    printRow(["---", ...columns.map(() => "--:")]);
    for (const series of allSeries) {
      const results: string[][][] = [];
      for (const roads of Object.values(networks)) results.push(await run(roads, series));
      series.rows.forEach(([label], row) => printRow([label, ...results.flatMap((result) => result[row])]));
    }
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof InputError ? error.message : error);
  process.exit(1);
});
