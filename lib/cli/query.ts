import { resolve } from "node:path";
import { isTest } from "../expression/condition.js";
import { replaceFile } from "../formats/folder.js";
import { regionAround } from "../geo/placement.js";
import type { Shape } from "../geo/shape.js";
import { InputError, SettingError } from "../model/errors.js";
import { formatTime } from "../model/units.js";
import { csvLine } from "../formats/csv.js";
import { conjunctsOf, type Plan, planQuery } from "../query/plan.js";
import { answerer, loadRegions } from "../query/stream-query.js";
import { parseSetting } from "../settings/declare.js";
import { regionSettings } from "../settings/region.js";
import { streamQuerySettings } from "../settings/stream-query.js";
import type { CommandDefinition, Flags } from "./command.js";
import { outputSettings, RasterOutput } from "./output.js";
import { replayFile, replaySettings } from "./replay.js";

const region = {
  ...streamQuerySettings.regions,
  help: "`Name=FILE`: the GeoJSON polygons that `@Name` stands for. A bare `FILE` gives a region for each named feature.",
};
/** The query's WHERE takes their place. */
const CONDITIONS = ["mask", "where"];

export const command: CommandDefinition = {
  summary: "Run a window query on a file of readings.",
  arguments: { "<file>": "The readings: CSV, JSON, JSON Lines or GeoJSON. - is stdin.", "<query>": "SELECT …" },
  settings: {
    region,
    ...outputSettings,
    ...Object.fromEntries(Object.entries(replaySettings).filter(([name]) => !CONDITIONS.includes(name))),
  },
  variadic: ["region"],
  examples: [
    'query readings.csv "SELECT RASTER(val, loc, st-idw) FROM sensors WINDOW 5min SLIDE 1min WHERE INSIDE(@Japan, loc)" --region Japan=japan.geojson --out maps',
    'query readings.csv "SELECT MAX(val), COUNT(*) FROM sensors WINDOW 1h"',
  ],
  async run(flags, file, text) {
    const sources = parseSetting("region", region, [flags.region ?? []].flat().join("\n"));
    const plan = planQuery(text, loadRegions(sources), { dots: 0, ...flags });
    const twice = Object.keys(plan.given).find((name) => flags[name] !== undefined && flags[name] !== plan.given[name]);
    if (twice) throw new SettingError(twice, "the query sets this too");

    const rasters = plan.aggregates ? undefined : new RasterOutput(flags);
    const lines = [csvLine(["start", "end", ...(plan.aggregates ?? []).map(({ name }) => name)])];
    let readings = 0;
    await replayFile(file, { ...regionOf(plan, flags), ...flags, ...plan.given }, async ({ engine, windows }) => {
      const answer = answerer(engine, plan);
      await windows(plan.settings, async (window) => {
        const result = await answer(window);
        readings += window.readings;
        if ("raster" in result) return rasters?.write(result.raster);
        const values = plan.aggregates?.map(({ name }) => result.aggregates[name]) ?? [];
        lines.push(csvLine([formatTime(window.start), formatTime(window.end), ...values]));
      });
    });
    if (rasters && readings === 0)
      throw new InputError("no reading meets the query's conditions, so the maps are empty");
    if (rasters) rasters.end();
    else if (typeof flags.out !== "string") process.stdout.write(lines.join(""));
    else console.log(await replaceFile(resolve(flags.out), "aggregates.csv", Buffer.from(lines.join(""))));
  },
};

/** Without a region of its own, the grid goes around what the query is INSIDE. */
function regionOf({ settings: { mask } }: Plan, flags: Flags): Flags {
  const shape = mask && conjunctsOf(mask).map(shapeAround).find(Boolean);
  if (!shape || flags.bounds || flags.extent) return {};
  const region = regionAround(shape, parseSetting("crs", regionSettings.crs, flags.crs));
  return Object.fromEntries(Object.entries(region).map(([name, value]) => [name, String(value)]));
}

function shapeAround(condition: NonNullable<Plan["settings"]["mask"]>): Shape | undefined {
  if (isTest(condition)) return condition.about === "place" ? (condition.shape as Shape) : undefined;
  if (condition.kind !== "call" || condition.name !== "or") return undefined;
  const [a, b] = condition.operands.map(shapeAround);
  return a && b && a.crs === b.crs ? { ...a, features: [...a.features, ...b.features] } : undefined;
}
