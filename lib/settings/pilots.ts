import { DAY, HOUR } from "../model/units.js";
import type { SettingsOf, SettingsTable } from "./declare.js";
import { engineSettings } from "./engine.js";
import { choice, count, duration, flag, number, parseNumbers, readAs, text } from "./types.js";

/** How a PILOTS program is run. */
export const pilotsSettings = {
  clock: {
    ...engineSettings.clock,
    help: "`live` ticks by the wall clock. `replay` ticks by the data's own times, as far as every input has got.",
  },
  omega: {
    label: "Omega",
    help: "How many of an error's last values are matched against the signatures. A slope needs several.",
    type: count(1, 10_000),
    default: "1",
  },
  tau: {
    label: "Tau",
    help: "The mode is unknown (−1) when the second likeliest signature's likelihood reaches this.",
    type: number(0, 1),
    default: "0.8",
  },
  position: {
    label: "Position",
    help: "The current position, as `x`, `x,y` or `x,y,z`, until the data gives one.",
    type: readAs("x, x,y or x,y,z", (given) => (given.split(",").length <= 3 ? parseNumbers(given) : undefined)),
    unset: "from the data",
    advanced: true,
  },
  follow: {
    label: "Follow",
    help: "An input whose samples' places give the current position, such as a moving sensor.",
    type: text,
    unset: "none",
    advanced: true,
  },
  coordinates: {
    label: "Coordinates",
    help: "What x and y are: lengths on a `plane`, or degrees as `lonlat` or `latlon`, which are measured in metres.",
    type: choice(["auto", "plane", "lonlat", "latlon"]),
    default: "auto",
    advanced: true,
  },
  keep: {
    label: "Keep",
    help: "How long after its time a sample still counts.",
    type: duration(1, 36_600 * DAY),
    unset: "1h, or ten ticks at the slowest rate if that is longer",
    advanced: true,
  },
  lateness: {
    label: "Lateness",
    help: "On the live clock, how long a tick waits for samples that are still on their way.",
    type: duration(0, HOUR),
    default: "0s",
    advanced: true,
  },
  capacity: {
    label: "Capacity",
    help: "The most samples that are stored for one input. Beyond it the oldest expire early.",
    type: count(100, 20_000_000),
    default: "1000000",
    advanced: true,
  },
} satisfies SettingsTable;

export type PilotsSettings = SettingsOf<typeof pilotsSettings>;

export interface Address {
  host: string;
  port: number;
}

/** Where a stream goes: a TCP server, or a file, of which `-` is stdout. */
export type Target = Address | { path: string };

function addressIn(given: string): Address | undefined {
  const [, bracketed, host = bracketed, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i.exec(given) ?? [];
  return Number(port) <= 65_535 ? { host, port: Number(port) } : undefined;
}

const target = readAs<Target>("host:port or a file", (given) =>
  /^([^/\\]*:)?\d+$/.test(given) ? addressIn(given) : { path: given },
);

export const pilotsCommandSettings = {
  input: {
    label: "Input",
    help: "The TCP port to listen on for streams, on loopback; or `host:port` for another interface.",
    type: readAs("a port or host:port", (given) => addressIn(/^\d+$/.test(given) ? `127.0.0.1:${given}` : given)),
  },
  replay: { label: "Replay", help: "Files of streams to run on, by their own times. `-` is stdin.", type: text },
  outputs: { label: "Outputs", help: "Where outputs go: `host:port` or a file.", type: target, unset: "stdout" },
  errors: { label: "Errors", help: "Where errors go: `host:port` or a file.", type: target, unset: "stdout" },
  from: { label: "From", help: "The time of a replay's first tick.", type: text, unset: "the data's first time" },
  to: { label: "To", help: "The time at which a replay ends.", type: text, unset: "the data's last time" },
  ...pilotsSettings,
} satisfies SettingsTable;

export const pilotsNodeSettings = {
  program: {
    label: "Program",
    help: "The PILOTS program: its inputs, outputs, errors, and signatures or modes.",
    type: text,
    required: true,
    multiline: true,
  },
  ...pilotsSettings,
  field: {
    label: "Field input",
    help: "The input that frames from a grid union feed.",
    type: text,
    unset: "the one that the topic names",
    advanced: true,
  },
  wire: {
    label: "Wire format",
    help: "Send outputs and errors as wire-format text in place of objects.",
    type: flag,
    default: "false",
    advanced: true,
  },
} satisfies SettingsTable;
