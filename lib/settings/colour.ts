import { SettingError } from "../model/errors.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { choice, flag, number, parseNumbers, readAs, text } from "./types.js";

const MAX_BREAKS = 20;

export const SCALE_NAMES = [
  ...(["viridis", "inferno", "magma", "plasma", "cividis", "turbo", "blues"] as const),
  ...(["temperature", "blue-red", "brown-teal"] as const),
  ...(["us-aqi", "us-pm25", "us-pm10", "eu-pm25", "eu-pm10", "eu-no2", "eu-o3"] as const),
] as const;
export type ScaleName = (typeof SCALE_NAMES)[number];

/** How values become colours, and what the legend says. */
export const colourSettings = {
  title: { label: "Title", help: "The legend's heading.", type: text, unset: "the sensor type" },
  unit: { label: "Unit", help: "The values' unit, for the legend.", type: text, unset: "none, or that of the bands" },
  scale: {
    label: "Colour scale",
    help: "`viridis` to `blues` run from low to high. `temperature`, `blue-red` and `brown-teal` diverge from a midpoint. `us-` and `eu-` scales are the US EPA's and the European air-quality bands, which fix their own range.",
    type: choice(SCALE_NAMES),
    default: "viridis",
  },
  min: { label: "Minimum", help: "The value at the low end of the scale.", type: number(), unset: "automatic" },
  max: { label: "Maximum", help: "The value at the high end of the scale.", type: number(), unset: "automatic" },
  log: {
    label: "Logarithmic",
    help: "Equal ratios get equal steps of colour. Values of 0 and below take the lowest colour.",
    type: flag,
    default: "false",
  },
  midpoint: {
    label: "Midpoint",
    help: "The value that takes the middle colour, such as 0 for a difference.",
    type: number(),
    unset: "the middle of the range",
    advanced: true,
  },
  breaks: {
    label: "Breaks",
    help: "Values that cut the scale into bands of one colour each, such as `18,21,24`. A break belongs to the band below it.",
    type: readAs(`up to ${MAX_BREAKS} rising numbers between commas`, (text) => {
      const breaks = parseNumbers(text);
      const rising = breaks?.every((value, i) => i === 0 || value > breaks[i - 1]);
      return breaks && rising && breaks.length <= MAX_BREAKS ? breaks : undefined;
    }),
    unset: "a smooth scale",
    advanced: true,
  },
  reverse: { label: "Reverse", help: "Swaps the scale's ends.", type: flag, default: "false", advanced: true },
} satisfies SettingsTable;

export type ColourSettings = SettingsOf<typeof colourSettings>;

/** Checks the settings against each other. Throws a SettingError. */
export function checkColours({ min, max, midpoint, log }: ColourSettings): void {
  if (min !== undefined && max !== undefined && min >= max) throw new SettingError("max", "must be above min");
  if (midpoint !== undefined && (midpoint <= (min ?? -Infinity) || midpoint >= (max ?? Infinity))) {
    throw new SettingError("midpoint", "must lie between min and max");
  }
  for (const [name, value = 1] of Object.entries({ min, max, midpoint })) {
    if (log && value <= 0) throw new SettingError(name, "must be above 0 on a logarithmic scale");
  }
}
