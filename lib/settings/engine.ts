import { DAY } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { regionSettings } from "./region.js";
import { choice, count, duration, flag, readAs, within } from "./types.js";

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
  memory: {
    label: "Memory limit",
    help: "The most that the readings and their ids may take. Past it, new readings are rejected until old ones expire.",
    // Read as bytes.
    type: readAs("a size with its unit (256MB, 2GB) from 1MB to 1024GB", (text) => {
      const [, amount, unit] = /^([\d.]+)\s*([mg])i?b$/.exec(text.toLowerCase()) ?? [];
      return within(Number(amount) * (unit === "g" ? 2 ** 30 : 2 ** 20), 2 ** 20, 2 ** 40);
    }),
    unset: "a quarter of the machine's memory, up to half of Node's heap limit",
    advanced: true,
  },
} satisfies SettingsTable;

/** The settings of an index that outlasts its program. */
export const durableSettings = {
  ...engineSettings,
  persist: {
    label: "Keep on disk",
    help: "Logs the live window and the learned positions in the user directory, so that a restart restores them.",
    type: flag,
    default: "true",
    advanced: true,
  },
} satisfies SettingsTable;

/** The settings of a program's index, which may be asked for windows that nothing watches. */
export const librarySettings = {
  ...engineSettings,
  keep: {
    label: "Keep",
    help: "How long readings are kept at least, for windows that are asked for but not watched.",
    type: duration(1, 36_600 * DAY),
    unset: "the longest watched window; with none, an hour, or all of a replay",
  },
} satisfies SettingsTable;

export type DurableSettings = SettingsOf<typeof durableSettings>;
export type EngineSettings = SettingsOf<typeof engineSettings>;
