import { DAY } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { shape } from "./shape.js";
import { choice, duration, number, parseNumbers, readAs, text, within } from "./types.js";

/** What is worked out for each zone. */
export const statisticsSettings = {
  threshold: {
    label: "Threshold",
    help: "The level for the areas, the regions and the alarms.",
    type: number(),
    unset: "statistics only",
  },
  percentiles: {
    label: "Percentiles",
    help: "The percentiles to report.",
    type: readAs("up to 20 numbers from 0 to 100, between commas", (text) => {
      const numbers = parseNumbers(text);
      return numbers && numbers.length <= 20 && numbers.every((p) => p >= 0 && p <= 100) ? numbers : undefined;
    }),
    default: "50,95",
    advanced: true,
  },
  band: { label: "Band", help: "The band of the frame to look at.", type: text, default: "value", advanced: true },
} satisfies SettingsTable;

export const alarmSettings = {
  direction: {
    label: "Alarm when",
    help: "The side of the threshold that raises an alarm, and on which the regions lie.",
    type: choice(["above", "below"]),
    default: "above",
  },
  measure: {
    label: "Measure",
    help: "What is held against the threshold: the zone's `worst` cell, its `mean`, or a percentile such as `p90`.",
    type: readAs<"worst" | "mean" | number>("worst, mean or a percentile from p0 to p100", (text) =>
      text === "worst" || text === "mean" ? text : within(Number(/^p([\d.]+)$/.exec(text)?.[1]), 0, 100),
    ),
    default: "worst",
  },
  hysteresis: {
    label: "Hysteresis",
    help: "How far back past the threshold the measure must be to clear an alarm: an amount, or a share of the threshold.",
    type: readAs("an amount from 0 up (2) or a share from 0% to 100%", (text) => {
      const relative = text.endsWith("%");
      const [amount, ...rest] = parseNumbers(relative ? text.slice(0, -1) : text) ?? [NaN];
      const size = relative ? within(amount / 100, 0, 1) : within(amount, 0, Infinity);
      return size === undefined || rest.length > 0 ? undefined : { size, relative };
    }),
    default: "5%",
  },
  hold: {
    label: "Hold",
    help: "How long a new state must last, by the frames' own times, before it counts.",
    type: duration(0, 366 * DAY),
    default: "0",
  },
  coverage: {
    label: "Coverage",
    help: "The share of a zone, from 0 to 1, that must have data for it to be clear. Any data can raise an alarm.",
    type: number(0, 1),
    default: "0.9",
    advanced: true,
  },
} satisfies SettingsTable;

export const zoneSettings = {
  zones: {
    label: "Zones",
    help: "GeoJSON polygons, or the path of their file. Each feature is a zone.",
    type: shape,
    unset: "the whole field is one zone",
    multiline: true,
  },
  nameField: {
    label: "Name field",
    help: "The property that names a zone. One without it goes by its id, or its number.",
    type: text,
    default: "name",
    advanced: true,
  },
  ...statisticsSettings,
  ...alarmSettings,
} satisfies SettingsTable;

export type AlarmSettings = SettingsOf<typeof alarmSettings>;
export type ZoneSettings = SettingsOf<typeof zoneSettings>;
