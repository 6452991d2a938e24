import { DAY } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { regionSettings } from "./region.js";
import { choice, count, duration } from "./types.js";

/** The settings of an index and its clock. */
export const engineSettings = {
  ...regionSettings,
  clock: {
    label: "Clock",
    help: "`live` closes windows by the wall clock. `replay` closes them by the readings' own times, for recorded data.",
    type: choice(["live", "replay"]),
    default: "live",
  },
  lateness: {
    label: "Lateness",
    help: "How long after its end a window waits for readings that are still on their way.",
    type: duration(0, 366 * DAY),
    default: "2s",
    advanced: true,
  },
  threads: {
    label: "Threads",
    help: "The number of worker threads that interpolate.",
    type: count(1, 256),
    unset: "one per core, up to 8",
    advanced: true,
  },
} satisfies SettingsTable;

export type EngineSettings = SettingsOf<typeof engineSettings>;
