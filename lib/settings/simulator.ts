import { DAY, SECOND } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { regionSettings } from "./region.js";
import { choice, count, duration, number, parseNumbers, readAs, text, within } from "./types.js";

const MAX_VALUE = 1e12;

/** The simulated sensors, their region and the field that they sample. */
export const simulatorSettings = {
  sensors: { label: "Sensors", help: "How many sensors there are.", type: count(1, 1_000_000), default: "2000" },
  interval: {
    label: "Interval",
    help: "How often each sensor reports, on average. Each has its own moment.",
    type: duration(10, 366 * DAY),
    default: "10s",
  },
  motion: {
    label: "Motion",
    help: "Whether the sensors are `driving` on roads or `fixed` in place.",
    type: choice(["driving", "fixed"]),
    default: "driving",
  },
  roads: {
    label: "Roads",
    help: "A generated network, `sparse` or `dense`, or your own lines: the path of a GeoJSON file, or GeoJSON itself.",
    type: text,
    unset: "`sparse`; fixed sensors stand anywhere",
  },
  bounds: { ...regionSettings.bounds, unset: "around your roads, or else Fukushima" },
  extent: {
    ...regionSettings.extent,
    help: "The region as `west,south,east,north` in metres, for a plan. Readings then have `x` and `y`.",
  },
  sensorType: { label: "Sensor type", help: "The `sensorType` that each reading carries.", type: text, unset: "none" },
  background: {
    label: "Background",
    help: "The value far from the plume.",
    type: number(-MAX_VALUE, MAX_VALUE),
    default: "0.1",
  },
  peak: {
    label: "Peak",
    help: "The value at the plume's source. Below `background`, it makes a cold spot.",
    type: number(-MAX_VALUE, MAX_VALUE),
    default: "20",
  },
  noise: {
    label: "Noise",
    help: "The standard deviation of a reading's error: an amount (`0.2`), or a share of the true value (`3%`).",
    type: readAs("an amount from 0 up (0.2) or a share from 0% to 100%", (text) => {
      const relative = text.endsWith("%");
      const [amount, ...rest] = parseNumbers(relative ? text.slice(0, -1) : text) ?? [NaN];
      const size = relative ? within(amount / 100, 0, 1) : within(amount, 0, MAX_VALUE);
      return size === undefined || rest.length > 0 ? undefined : { size, relative };
    }),
    default: "3%",
  },
  source: {
    label: "Source",
    help: "Where the plume starts: `lon,lat`, or `x,y` on a plan. It drifts towards the region's middle.",
    type: readAs("lon,lat or x,y", (text) => {
      const numbers = parseNumbers(text);
      return numbers?.length === 2 ? (numbers as [number, number]) : undefined;
    }),
    unset: "the Daiichi plant if the region holds it, or else near the east edge",
    advanced: true,
  },
  drift: {
    label: "Drift",
    help: "How long the wind takes to cross the region. The longer it is, the more slowly the field changes.",
    type: duration(SECOND, 3660 * DAY),
    default: "10min",
    advanced: true,
  },
  speed: {
    label: "Speed",
    help: "The mean speed of driving sensors in km/h.",
    type: number(0, 10_000),
    unset: "50, or 4 on a plan",
    advanced: true,
  },
  seed: {
    label: "Seed",
    help: "The same seed, settings and start give the same roads, plume and readings.",
    type: count(0, 2 ** 32 - 1),
    default: "1",
    advanced: true,
  },
} satisfies SettingsTable;

/** How simulated readings become messages. */
export const feedSettings = {
  topic: {
    label: "Topic",
    help: "The topic of each message.",
    type: readAs("a topic without the wildcards + and #", (text) => (/[+#]/.test(text) ? undefined : text)),
    default: "sensors/simulated",
  },
  batch: {
    label: "Batch",
    help: "1 sends each reading as its own message. More sends arrays of up to this many.",
    type: count(1, 10_000),
    default: "1",
  },
} satisfies SettingsTable;

export type SimulatorSettings = SettingsOf<typeof simulatorSettings>;
