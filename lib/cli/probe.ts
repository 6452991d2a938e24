import { readFileSync } from "node:fs";
import { readGeoTiff } from "../formats/geotiff/read.js";
import { readTextFile } from "../geo/shape-file.js";
import { InputError, SettingError } from "../model/errors.js";
import { framesOf } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import { formatLength, formatTime } from "../model/units.js";
import { type Cell, csvLine } from "../formats/csv.js";
import { type Places, readPlaces, type Site } from "../query/places.js";
import { type Estimates, inReach, Prober, routesOf, sampleFrame } from "../query/probe.js";
import { parseSettings } from "../settings/declare.js";
import { probeSettings } from "../settings/probe.js";
import { interpolationSettings, windowSettings } from "../settings/query.js";
import type { CommandDefinition } from "./command.js";
import { replayFile, replaySettings, timeAsked } from "./replay.js";

const points = {
  ...probeSettings.points,
  help: "A CSV file with `lon,lat` or `x,y` and perhaps `id`, or a GeoJSON file of points and lines. A line is a route.",
  required: true as const,
};
const settings = { ...probeSettings, points, ...interpolationSettings, ...replaySettings };
const COLUMNS = ["id", "route", "along", "lon", "lat", "x", "y"] satisfies (keyof Site)[];

export const command: CommandDefinition = {
  summary: "Estimate the field at points or along routes, as CSV.",
  arguments: { "<file>": "The readings (CSV, JSON, JSON Lines or GeoJSON; - is stdin), or a stored .tif." },
  settings,
  examples: [
    "probe readings.csv --points schools.csv --window 1h --at 2024-05-01T12:00Z",
    "probe maps/noon.tif --points walks.geojson --step 20m",
  ],
  async run(flags, file) {
    const own = parseSettings({ ...probeSettings, points }, flags);
    const text = readTextFile(own.points);
    const tableOn = async (grid: Grid): Promise<Table> => {
      const places = await readPlaces(text, grid, own, { decimal: flags.decimal }).catch((error: unknown) => {
        throw error instanceof InputError ? new SettingError("points", error.message) : error;
      });
      if (places.sites.length === 0) throw new SettingError("points", `${own.points} holds no point`);
      return new Table(places, grid);
    };

    if (/\.tiff?$/i.test(file)) {
      const at = timeAsked(flags);
      const all = framesOf(await readGeoTiff(readFileSync(file)));
      const frames = all.filter(({ time, end }) => at === undefined || at === time || at === end);
      if (frames.length === 0)
        throw new SettingError("at", `the file's last frame is at ${formatTime(all[all.length - 1].time)}`);
      const table = await tableOn(frames[0].grid);
      for (const frame of frames) await table.write(sampleFrame(frame, table.places, own.sampling));
      return;
    }
    const query = parseSettings({ ...windowSettings, ...interpolationSettings }, flags);
    await replayFile(file, flags, async ({ engine, windows }) => {
      const [table, prober] = [await tableOn(engine.grid), new Prober(engine, query)];
      // A region around the data has left out no reading, so nothing limits how far the estimates hold.
      const anywhere = !flags.bounds && !flags.extent;
      await windows(query, async (window) => {
        for (const estimates of await prober.estimate(window, table.places, anywhere)) await table.write(estimates);
      });
    });
  },
};

/** A row for each site and instant on stdout, and notes on stderr. */
class Table {
  private readonly columns: typeof COLUMNS;
  private bands?: string[];

  constructor(
    readonly places: Places,
    grid: Grid,
  ) {
    const { sites, coordinates } = places;
    this.columns = COLUMNS.filter((name) => sites.some((site) => site[name] !== undefined));
    const faulty = sites.filter(({ problem }) => problem);
    if (faulty.length > 0) console.error(`${faulty.length} of the points could not be read. ${faulty[0].problem}`);
    const far = sites.filter(
      ({ problem }, i) => !problem && !inReach(grid, coordinates[2 * i], coordinates[2 * i + 1]),
    );
    if (far.length > 0)
      console.error(`${far.length} of the points are far outside the region. Are they in its coordinates?`);
  }

  async write(estimates: Estimates): Promise<void> {
    const header = this.bands === undefined;
    const bands = (this.bands ??= [...new Set(["value", "distance", "age", ...Object.keys(estimates.bands)])]);
    const time = formatTime(estimates.time);
    const lines = this.places.sites.map((site, i) =>
      csvLine([
        ...this.columns.map((name) => site[name]),
        time,
        ...bands.map((name) => shortest(estimates.bands[name]?.[i])),
      ]),
    );
    if (header) lines.unshift(csvLine([...this.columns, "time", ...bands]));
    await new Promise((written) => process.stdout.write(lines.join(""), written));
    for (const { route, length, coverage, mean, max } of routesOf(this.places, [estimates])) {
      const figures = mean === null ? "" : `, mean ${Number(mean.toPrecision(5))}, max ${shortest(max ?? NaN)}`;
      console.error(
        `${time} route ${JSON.stringify(route)}: ${formatLength(length)}, ${Math.floor(coverage * 100 + 1e-9)}% with data${figures}`,
      );
    }
  }
}

/** The fewest digits that give the same Float32. */
function shortest(value = NaN): Cell {
  return [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((short) => Math.fround(short) === value);
}
