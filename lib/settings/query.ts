import { inside, parseCondition, testsIn } from "../expression/condition.js";
import { type Expression, TextError } from "../expression/tree.js";
import { SettingError } from "../model/errors.js";
import { DAY, parseDuration, parseLength, SECOND } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { shape } from "./shape.js";
import { choice, count, duration, flag, length, number, parseCount, readAs, text, within } from "./types.js";
import { variogram } from "./variogram.js";

const MAX_WINDOW = 36_600 * DAY;
const MAX_K = 1000;
/** The work for one set of neighbours grows with the cube of their number. */
export const MAX_KRIGING_K = 256;

const BAND_NAMES = ["value", "sd", "distance", "age"] as const;
export type BandName = (typeof BAND_NAMES)[number];

/** Which readings a frame is made from, and when. */
export const windowSettings = {
  sensorType: {
    label: "Sensor type",
    help: "The type of reading to map. A query never blends types.",
    type: text,
    unset: "the only type there is",
  },
  window: {
    label: "Window",
    help: "How far back each map looks.",
    type: duration(1, MAX_WINDOW),
    unset: "follows the sensors' interval and delay",
  },
  slide: {
    label: "Slide",
    help: "The time between maps. Windows end at its multiples from the Unix epoch.",
    type: duration(1, MAX_WINDOW),
    unset: "1min, or the window if that is shorter",
  },
  centre: {
    label: "Centre",
    help: "The interpolation centre, the instant that a map shows: `end`, `middle`, or a duration from the window's start.",
    type: readAs<"end" | "middle" | number>("end, middle or a duration such as 2min", (text) =>
      text === "end" || text === "middle" ? text : within(parseDuration(text), 0, MAX_WINDOW),
    ),
    default: "end",
    advanced: true,
  },
  frames: {
    label: "Frames",
    help: "1 gives a snapshot. More cut the window into equal parts and give a movie.",
    type: count(1, 1000),
    default: "1",
    advanced: true,
  },
  wholeWindow: {
    label: "Whole window",
    help: "Each frame of a movie uses all the window's readings, not only those of its own part.",
    type: flag,
    default: "false",
    advanced: true,
  },
  mask: {
    label: "Mask",
    help: "GeoJSON polygons, or the path of their file. Only the cells whose centres are inside are computed.",
    // Read as a condition on places, since a query may combine regions.
    type: { read: (text): Expression => inside("mask", { line: 1, column: 1 }, shape.read(text)) },
    unset: "every cell",
    advanced: true,
    multiline: true,
  },
  where: {
    label: "Condition",
    help: "Which readings count, as in `value < 500 AND id != 'b7'`. `INSIDE(@mask)` leaves out those beyond the mask.",
    type: {
      read(text): Expression {
        const condition = parseCondition(text);
        const stranger = testsIn(condition).find((test) => test.about === "place" && test.region !== "mask");
        if (stranger) throw new TextError(stranger, "expected @mask, the only region here");
        return condition;
      },
    },
    unset: "all of them",
    advanced: true,
  },
} satisfies SettingsTable;

/** How readings become an estimate. */
export const interpolationSettings = {
  method: {
    label: "Method",
    help: "`idw` is the inverse-distance weighted mean of the nearest readings. `nearest` takes the nearest alone. `kriging` weighs them by a variogram, and gives a standard deviation. `auto` chooses the method and its settings by cross-validation.",
    type: choice(["idw", "nearest", "kriging", "auto"]),
    default: "idw",
  },
  k: {
    label: "Neighbours (k)",
    help: "How many of the nearest readings make an estimate. `all` takes every reading within `radius`; for kriging, the nearest 256.",
    type: readAs(`all or a whole number from 1 to ${MAX_K}`, (text) =>
      text === "all" ? Infinity : parseCount(text, 1, MAX_K),
    ),
    default: "12",
    advanced: true,
  },
  power: {
    label: "Power",
    help: "A reading weighs its distance to the minus this power.",
    type: number(0.01, 100),
    default: "2",
    advanced: true,
  },
  radius: {
    label: "Radius",
    help: "Readings farther than this on the ground do not count. A cell with none has no data.",
    type: length,
    unset: "no limit",
  },
  anisotropy: {
    label: "Anisotropy",
    help: "How time weighs against space: seconds per metre, or a pair such as `5min=1km`.",
    // Read as milliseconds per metre.
    type: readAs("seconds per metre above 0, or a pair such as 5min=1km", (text) => {
      const [time, distance, ...rest] = text.split("=");
      const ratio = distance === undefined ? Number(time) * SECOND : parseDuration(time) / parseLength(distance);
      return rest.length === 0 ? within(ratio, 1e-9, 1e18) : undefined;
    }),
    unset: "the window weighs as much as 1/16 of the region's longer side",
    advanced: true,
  },
  repeats: {
    label: "Repeats",
    help: "`nearest` counts a sensor once per cell, by its reading nearest in time. `all` counts every reading.",
    type: choice(["nearest", "all"]),
    default: "nearest",
    advanced: true,
  },
  variogram: {
    label: "Variogram",
    help: "For kriging: `spherical`, `exponential` or `gaussian`, with the partial sill, range and nugget as in gstat: `spherical,1200,5km,300`. A model alone has its numbers fitted.",
    type: variogram,
    unset: "fitted to the window",
    advanced: true,
  },
} satisfies SettingsTable;

/** One window query. */
export const querySettings = {
  ...windowSettings,
  ...interpolationSettings,
  bands: {
    label: "Bands",
    help: "What a frame carries besides the value: its standard deviation `sd`, the `distance` (m) to the nearest reading, and its `age` (s).",
    type: readAs(`a list from ${BAND_NAMES.join(", ")}`, (text) => {
      const names = text.split(",").map((name) => name.trim());
      const known = names.every((name) => (BAND_NAMES as readonly string[]).includes(name));
      return known ? BAND_NAMES.filter((name) => name === "value" || names.includes(name)) : undefined;
    }),
    unset: "the value, and `sd` for `kriging` and `auto`",
    advanced: true,
  },
  dots: {
    label: "Sensor dots",
    help: "The most sensors whose place and value a frame carries for drawing. A larger network is sampled.",
    type: count(0, 100_000),
    default: "5000",
    advanced: true,
  },
  validate: {
    label: "Show the error",
    help: "Each frame carries its cross-validation error, from up to about 1,000 of the window's readings.",
    type: flag,
    default: "false",
    advanced: true,
  },
  check: {
    label: "Check sensors",
    help: "Flags sensors that are stuck, or that spike while their neighbours do not. They still count: a lone high reading may be the leak.",
    type: flag,
    default: "false",
    advanced: true,
  },
} satisfies SettingsTable;

export type WindowSettings = SettingsOf<typeof windowSettings>;
export type InterpolationSettings = SettingsOf<typeof interpolationSettings>;
export type QuerySettings = SettingsOf<typeof querySettings>;

export function bandsOf({ bands, method }: Pick<QuerySettings, "bands" | "method">): readonly BandName[] {
  return bands ?? (method === "kriging" || method === "auto" ? ["value", "sd"] : ["value"]);
}

/** `sd` says whether a standard deviation is wanted. */
export function checkInterpolation({ method, k }: InterpolationSettings, sd: boolean): void {
  if (k <= MAX_KRIGING_K) return;
  if (method === "kriging" && k < Infinity) throw new SettingError("k", `kriging takes at most ${MAX_KRIGING_K}`);
  if (method === "idw" && sd) throw new SettingError("k", `the sd band takes at most ${MAX_KRIGING_K}`);
}
