import type { SettingsOf, SettingsTable } from "./declare.js";
import { interpolationSettings, querySettings, windowSettings } from "./query.js";
import { count } from "./types.js";

const { sensorType, window, slide, where, mask } = windowSettings;

/** A cross-validation of one query. Each reading is its own interpolation centre, so there are no frames to set up. */
export const validationSettings = {
  sensorType,
  window,
  slide,
  ...interpolationSettings,
  check: { ...querySettings.check, advanced: undefined },
  where,
  mask: { ...mask, help: "The region that `INSIDE(@mask)` in the condition means." },
  sample: {
    label: "Sample",
    help: "About how many of each window's readings are predicted. All of them still serve as neighbours.",
    type: count(1, 1e9),
    unset: "all",
    advanced: true,
  },
  worst: {
    label: "Sensors listed",
    help: "How many sensors a report lists, the one with the highest RMSE first.",
    type: count(0, 20_000),
    default: "1000",
    advanced: true,
  },
} satisfies SettingsTable;

export type ValidationSettings = SettingsOf<typeof validationSettings>;
