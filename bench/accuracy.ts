// The tables of docs/accuracy.md: accuracy.js [TABLE…]. Real readings come from the folder in SPATIAL_FIELD_DATA.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { addError, noErrors, type Score, scoreOf } from "../lib/analysis/scores.js";
import type { Flags } from "../lib/cli/command.js";
import { replayFile } from "../lib/cli/replay.js";
import { Audit, type Audited } from "../lib/engine/quality/audit.js";
import { SpatialField } from "../lib/query/spatial-field.js";
import { TileMaker } from "../lib/engine/tile-maker.js";
import { findSuspects } from "../lib/engine/quality/suspects.js";
import { cellsOf, type Frame } from "../lib/model/frame.js";
import { centreX, centreY } from "../lib/model/grid.js";
import { formatTime, HOUR, SECOND } from "../lib/model/units.js";
import { parseSettings } from "../lib/settings/declare.js";
import { querySettings } from "../lib/settings/query.js";
import { validationSettings } from "../lib/settings/validation.js";
import { seededRandom } from "../lib/simulate/random.js";
import { createSimulator } from "../lib/simulate/simulator.js";
import { printTable, scratchFile } from "./measure.js";

type Row = Record<string, string>;

const METHODS = ["idw", "kriging", "auto"];
const TAIWAN = { bounds: "119.5,21.5,122.5,25.6" };

function dataPath(name: string): string {
  if (!process.env.SPATIAL_FIELD_DATA) throw new Error("set SPATIAL_FIELD_DATA to the folder of real readings");
  return join(process.env.SPATIAL_FIELD_DATA, name);
}

const rowsOf = (name: string): Row[] => parse(readFileSync(dataPath(name)), { columns: true });
const percent = (share = NaN): string => `${(100 * share).toFixed(1)}%`;

/** A row for each case, with each method's RMSE. */
async function compare(cases: Record<string, (method: string) => Promise<Score>>): Promise<void> {
  const rows: string[][] = [];
  for (const [name, score] of Object.entries(cases)) {
    const scores: Score[] = [];
    for (const method of METHODS) scores.push(await score(method));
    const [, kriging, auto] = scores;
    const errors = scores.map(({ rmse }) => rmse.toPrecision(4));
    rows.push([name, auto.n.toLocaleString("en"), ...errors, percent(kriging.coverage), percent(auto.coverage)]);
  }
  printTable(["Data", "n", "Defaults", "`kriging`", "`auto`", "Within 2 sd, `kriging`", "`auto`"], rows);
}

/** What `spatial-field validate` prints. */
const validated = (file: string, flags: Flags) => async (method: string) => {
  let last: Audited | undefined;
  await replayFile(dataPath(file), flags, async ({ engine, windows }) => {
    const audit = new Audit(engine.grid, parseSettings(validationSettings, { ...flags, method }), engine.executor);
    await windows(audit.windows, async (window) => void (last = await audit.add(window)));
  });
  return (last as Audited).report();
};

async function sic2004(method: string): Promise<Score> {
  const truth = rowsOf("sic2004_truth.csv");
  const coordinates = Float64Array.from(truth.flatMap(({ x, y }) => [Number(x), Number(y)]));
  const settings = parseSettings(querySettings, { method });
  const errors = noErrors();
  await replayFile(dataPath("sic2004_given.csv"), {}, ({ engine: { grid, executor }, windows }) =>
    windows(settings, async (window) => {
      const work = await new TileMaker(grid, settings, executor).workFor(window, window.parts[0]);
      const { value, sd } = await executor.run("places", { ...work, coordinates });
      truth.forEach((row, i) => addError(errors, value[i] - Number(row.value), (sd?.[i] ?? NaN) ** 2));
    }),
  );
  return scoreOf(errors);
}

/** Every cell of twelve maps in a row, against the field that the simulated sensors sampled. */
const simulated = (options: object) => async (method: string) => {
  const extent = [0, 0, 20_000, 20_000];
  const simulator = createSimulator({ ...options, extent }, 0);
  const field = new SpatialField({ extent, size: 48, clock: "replay" });
  const errors = noErrors();
  field.watch({ method, window: "30s", slide: "30s", dots: 0 }, (raster) => {
    const { grid, time, bands } = raster as Frame;
    const deviations = bands.sd && cellsOf(bands.sd);
    cellsOf(bands.value).forEach((value, cell) => {
      const place = { x: centreX(grid, cell % grid.columns), y: centreY(grid, Math.floor(cell / grid.columns)) };
      addError(errors, value - simulator.valueAt(place, time), (deviations?.[cell] ?? NaN) ** 2);
    });
  });
  field.insert(simulator.read(12 * 30 * SECOND));
  await field.complete();
  await field.close();
  return scoreOf(errors);
};

const CHECK_WINDOW = 12 * HOUR;
/** Each changes one sensor's readings in one window, oldest first. */
const FAULTS: Record<string, (values: number[], hour: number) => number[]> = {
  "Stuck for the last 6 hours": (values) => values.map((value, i) => (i < 6 ? value : values[6])),
  "Stuck for all 12 hours": (values) => values.map(() => values[0]),
  ...Object.fromEntries([50, 100, 200].map((size) => [`One spike of +${size} µg/m³`, spike(size)])),
};

function spike(size: number): (values: number[], hour: number) => number[] {
  return (values, hour) => values.map((value, i) => (i === hour ? value + size : value));
}

/** Spoils a tenth of Taiwan's sensors in each window, and gives a few groups of three a rise in common. */
function spoil(rows: Row[]): Map<string, string> {
  const random = seededRandom(1, "noise");
  const pick = <T>(list: T[]): T => list[Math.floor(random() * list.length)];
  const windows = new Map<number, Map<string, Row[]>>();
  for (const row of rows) {
    const end = Math.ceil(Date.parse(row.time) / CHECK_WINDOW) * CHECK_WINDOW;
    const sensors = windows.get(end) ?? new Map<string, Row[]>();
    windows.set(end, sensors.set(row.id, [...(sensors.get(row.id) ?? []), row]));
  }
  const kinds = new Map<string, string>();
  for (const [end, sensors] of windows) {
    const whole = [...sensors.values()].filter((history) => history.length === 12);
    const keyOf = (history: Row[]): string => `${history[0].id} ${formatTime(end)}`;
    const change = (history: Row[], kind: string, fault: (typeof FAULTS)[string], hour: number): void => {
      const values = history.map(({ value }) => Number(value));
      fault(values, hour).forEach((value, i) => (history[i].value = String(value)));
      kinds.set(keyOf(history), kind);
    };
    for (let group = 0; group < 4 && whole.length > 0; group++) {
      const [[middle], hour] = [pick(whole), Math.floor(12 * random())];
      const away = ([{ lon, lat }]: Row[]): number => Math.hypot(+lon - +middle.lon, +lat - +middle.lat);
      const three = whole.toSorted((a, b) => away(a) - away(b)).slice(0, 3);
      if (three.some((history) => kinds.has(keyOf(history)))) continue;
      for (const history of three) change(history, "A rise of +200 µg/m³ shared by three", spike(200), hour);
    }
    for (const history of whole.filter((history) => !kinds.has(keyOf(history)))) {
      const kind = random() < 0.1 ? pick(Object.keys(FAULTS)) : "Left as it is";
      change(history, kind, FAULTS[kind] ?? ((values) => values), Math.floor(12 * random()));
    }
  }
  return kinds;
}

async function check(): Promise<void> {
  const [west, south, east, north] = TAIWAN.bounds.split(",").map(Number);
  const rows = rowsOf("airbox_taiwan_2017.csv").filter(
    ({ lon, lat }) => +lon > west && +lon < east && +lat > south && +lat < north,
  );
  const kinds = spoil(rows);
  const file = scratchFile("spoiled.csv");
  writeFileSync(file, [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"));
  const settings = parseSettings(querySettings, { window: `${CHECK_WINDOW}ms` });
  const reasons = new Map<string, string>();
  await replayFile(file, TAIWAN, ({ engine: { grid, executor }, windows }) =>
    windows(settings, async (window) => {
      for (const { id, reason } of await findSuspects(window, grid, settings, executor))
        reasons.set(`${id} ${formatTime(window.end)}`, reason);
    }),
  );
  const table = [...new Set([...Object.keys(FAULTS), ...kinds.values()])].map((kind) => {
    const found = [...kinds].filter(([, own]) => own === kind).map(([key]) => reasons.get(key));
    const share = (reason: string): string => percent(found.filter((own) => own === reason).length / found.length);
    return [kind, found.length.toLocaleString("en"), share("stuck"), share("spike")];
  });
  printTable(["A sensor's 12 hours", "Cases", "Flagged as stuck", "Flagged as a spike"], table);
}

const TABLES: Record<string, () => Promise<void>> = {
  germany: () =>
    compare({
      "SIC2004, 808 withheld stations": sic2004,
      "Germany, PM10, `--window 1d`": validated("germany_pm10_2005.csv", { crs: "EPSG:32632", window: "1d" }),
    }),
  citizens: () =>
    compare({
      "Aberdeen, PM2.5, `--window 1h`": validated("sensorcommunity_aberdeen_2019.csv", { window: "1h" }),
      "Safecast, CPM, `--window 1h`": validated("safecast_2012.csv", { window: "1h", cell: "100m" }),
      "Safecast, CPM, `--window 1d`": validated("safecast_2012.csv", { window: "1d", cell: "100m" }),
    }),
  taiwan: () =>
    compare({ "Taiwan, PM2.5, `--window 6h`": validated("airbox_taiwan_2017.csv", { ...TAIWAN, window: "6h" }) }),
  simulator: () =>
    compare({
      "200 fixed sensors": simulated({ sensors: 200, motion: "fixed" }),
      "200 fixed sensors, noise 1": simulated({ sensors: 200, motion: "fixed", noise: 1 }),
      "200 cars, sparse roads": simulated({ sensors: 200, roads: "sparse" }),
      "200 cars, dense roads": simulated({ sensors: 200, roads: "dense" }),
    }),
  check,
};

async function main(): Promise<void> {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES)) {
    if (!Object.hasOwn(TABLES, name)) throw new Error(`the tables are ${Object.keys(TABLES).join(", ")}`);
    await TABLES[name]();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
