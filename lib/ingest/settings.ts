import { DAY, parseDuration } from "../model/units.js";
import type { Setting, SettingsOf, SettingsTable } from "../settings/declare.js";
import { choice, list, number, parseNumbers, readAs, text, within } from "../settings/types.js";
import * as presets from "./presets/index.js";

export type PresetName = keyof typeof presets;

/** In the order in which they are tried. */
export const PRESET_NAMES = (Object.keys(presets) as PresetName[]).sort();

function field(label: string, help: string, unset: string): Setting<string> {
  return { label, help, type: text, unset, advanced: true };
}

/** `text`, unless the platform's own constructor refuses it. */
function acceptedBy(construct: (text: string) => unknown): (text: string) => string | undefined {
  return (text) => {
    try {
      construct(text);
      return text;
    } catch {
      return undefined;
    }
  };
}

/** Luxon would read `yyyy-mm-dd` as a day in January, and take the month of `dd/MM/yyyy HH:MM` from the minutes. */
function isDatePattern(pattern: string): boolean {
  const tokens = pattern.replace(/'.*?'/g, "");
  const months = tokens.match(/M+|L+/g)?.length ?? 0;
  return tokens.includes("y") && (months === 1 || (months === 0 && !tokens.includes("d")));
}

const namedZone = acceptedBy((timeZone) => new Intl.DateTimeFormat("en", { timeZone }));

/** How payloads and files become readings. */
export const readerSettings = {
  preset: {
    label: "Preset",
    help: "The system that sends the data. `auto` recognises each by its fields and topic; `plain` recognises none.",
    type: choice(["auto", "plain", ...PRESET_NAMES] as const),
    default: "auto",
  },
  value: {
    label: "Value",
    help: "The name or path of the field to map, such as `temperature`, `pm2.5` or `data.values[0]`.",
    type: text,
    unset: "the field named value",
  },
  sensorType: {
    label: "Sensor type",
    help: "Readings that name another type are skipped, and those that name none get this one.",
    type: text,
    unset: "each reading's own type, if any",
  },
  positions: {
    label: "Positions",
    help: "Where the sensors that send no position are: CSV with the header `id,x,y` or `id,lon,lat`.",
    type: text,
    unset: "sensors send their own",
    multiline: true,
  },
  hold: {
    label: "Hold",
    help: "For sensors that report only on change: how long a value stays in force unless replaced. `true` is a day.",
    type: readAs("true, false or a duration up to 366d", (text) => {
      if (/^(true|on|yes)$/i.test(text)) return DAY;
      return /^(false|off|no)$/i.test(text) ? 0 : within(parseDuration(text), 0, 366 * DAY);
    }),
    unset: "a day for Zigbee2MQTT, otherwise none",
  },
  idField: field(
    "Id field",
    "The path of the sensor's id. `topic[1]` is the topic's second level.",
    "id, sensor, device…",
  ),
  typeField: field(
    "Type field",
    "The path of the sensor type, or `none` to pass over a field named type.",
    "sensorType, type or parameter",
  ),
  lonField: field("Longitude field", "The path of the WGS84 longitude.", "lon, lng, long or longitude"),
  latField: field("Latitude field", "The path of the WGS84 latitude.", "lat or latitude"),
  xField: field("X field", "The path of x, in the metres of the CRS.", "x or easting"),
  yField: field("Y field", "The path of y, in the metres of the CRS.", "y or northing"),
  timeField: field("Time field", "The path of the time.", "time, timestamp, ts…"),
  dateField: field("Date field", "The path of the date, where the time field holds only the time of day.", "date"),
  recordsField: field("List field", "The path of the list of readings in a payload.", "readings, data, results…"),
  timeFormat: {
    label: "Time format",
    help:
      "`dmy` or `mdy`; the epoch unit `s`, `ms`, `us` or `ns`; `excel` for day numbers; `arrival` to ignore the " +
      "sensors' clocks; or a Luxon pattern such as `dd/MM/yy HH:mm`.",
    type: readAs(
      "dmy, mdy, s, ms, us, ns, excel, arrival or a pattern with a year, such as dd/MM/yyyy HH:mm (MM is the month, mm the minute)",
      (text) => (/^(dmy|mdy|s|ms|us|ns|excel|arrival)$/.test(text) || isDatePattern(text) ? text : undefined),
    ),
    unset: "ISO, epoch numbers and dates that can be read only one way",
    advanced: true,
  },
  timeZone: {
    label: "Time zone",
    help: "The zone of times that name none, such as `Europe/Berlin` or `+02:00`.",
    type: readAs("a zone such as Europe/Berlin, UTC or +02:00", (text) => {
      const offset = /^(?:UTC|GMT)?([+-](?:0?\d|1[0-4])(?::[0-5]\d)?)$/i.exec(text)?.[1];
      return offset ? `UTC${offset}` : namedZone(text);
    }),
    unset: "UTC",
    advanced: true,
  },
  valueScale: {
    label: "Scale",
    help: "Each value is multiplied by this.",
    type: number(),
    default: "1",
    advanced: true,
  },
  valueOffset: {
    label: "Offset",
    help: "This is added to each value, after the scale.",
    type: number(),
    default: "0",
    advanced: true,
  },
  validRange: {
    label: "Valid range",
    help: "`least,most`, after scale and offset. Other values are rejected. Either end may be left out, as in `0,`.",
    type: readAs("least,most, such as 0,500 or 0,", (text) => {
      const ends = text.split(",").map((end, at) => (end.trim() ? Number(end) : at ? Infinity : -Infinity));
      return ends.length === 2 && ends[0] <= ends[1] ? (ends as [least: number, most: number]) : undefined;
    }),
    unset: "any value",
    advanced: true,
  },
  sentinels: {
    label: "Sentinels",
    help: "Numbers that a sensor sends when it has no value, such as `-9999,85`. They are rejected.",
    type: readAs("numbers between commas", parseNumbers),
    unset: "none",
    advanced: true,
  },
  ignore: {
    label: "Ignore",
    help: "The ids of sensors to leave out, between commas.",
    type: list,
    unset: "none",
    advanced: true,
  },
  decimal: {
    label: "Decimal mark",
    help: "Whether `1,234` and `1.234` in text have a decimal `point` or a decimal `comma`.",
    type: choice(["auto", "point", "comma"]),
    default: "auto",
    advanced: true,
  },
  encoding: {
    label: "Encoding",
    help: "The text encoding of files and Buffers.",
    type: readAs(
      "an encoding such as utf-8, utf-16le or windows-1252",
      acceptedBy((label) => new TextDecoder(label)),
    ),
    default: "utf-8",
    advanced: true,
  },
} satisfies SettingsTable;

export type ReaderSettings = SettingsOf<typeof readerSettings>;
