import { parsePlain } from "../ingest/numbers.js";
import { epochToTime, TimeReader, unitsPerSecond } from "../ingest/times.js";
import { DAY, HOUR, MINUTE, SECOND } from "../model/units.js";

const LONGEST = 100;
/** `yyyy-MM-dd HHmmssSSS±hhmm`. */
const PILOTS = String.raw`\d{4}-\d\d-\d\d (?:[01]\d|2[0-3])[0-5]\d[0-5]\d{4}[+-][01]\d[0-5]\d`;
const ISO = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-][01]\d(?::?\d\d)?)?)?`;
const EPOCH = String.raw`-?\d+(?:\.\d+)?(?:e\+?\d+)?`;
const IS_PILOTS = new RegExp(`^${PILOTS}$`);
const IS_ISO = new RegExp(`^${ISO}$`, "i");
const RANGE = new RegExp(`^(${PILOTS}|${ISO}|${EPOCH}) ?[-~] ?(${PILOTS}|${ISO}|${EPOCH})$`, "i");

export const TIME_FORMS = "2024-05-01 120000000+0000, ISO 8601 or epoch seconds";

const calendar = new TimeReader({ live: false }, 0);
let lastRead = { date: "?", start: NaN };
let lastWritten = { date: "", start: NaN };

function digits(text: string, from: number, count: number): number {
  let value = 0;
  for (let at = from; at < from + count; at++) value = value * 10 + text.charCodeAt(at) - 48;
  return value;
}

function fromIso(text: string): number {
  const time = calendar.read(text);
  return typeof time === "number" ? time : NaN;
}

/** Seconds since the Unix epoch, or a finer unit if the number is too large for that, as milliseconds; or NaN. */
export function fromEpoch(epoch: number): number {
  return Math.abs(epoch) < 1e20 ? epochToTime(epoch, unitsPerSecond(epoch)) : NaN;
}

/** Milliseconds since the Unix epoch, or NaN. A time without a zone is UTC. */
export function parseTime(text: string): number {
  if (!IS_PILOTS.test(text)) return IS_ISO.test(text) ? fromIso(text) : fromEpoch(parsePlain(text));
  if (!text.startsWith(lastRead.date)) lastRead = { date: text.slice(0, 10), start: fromIso(text.slice(0, 10)) };
  const clock = digits(text, 11, 2) * HOUR + digits(text, 13, 2) * MINUTE + digits(text, 15, 5);
  const offset = digits(text, 21, 2) * HOUR + digits(text, 23, 2) * MINUTE;
  return lastRead.start + clock + (text[20] === "-" ? offset : -offset);
}

/** A time, or two with `-` or `~` between them. */
export function parseInterval(text: string): [start: number, end: number] {
  if (text.length > LONGEST) return [NaN, NaN];
  const time = parseTime(text);
  const range = Number.isNaN(time) && RANGE.exec(text);
  return range ? [parseTime(range[1]), parseTime(range[2])] : [time, time];
}

/** In UTC, to the millisecond. */
export function formatWireTime(exact: number): string {
  const time = Math.round(exact);
  const start = Math.floor(time / DAY) * DAY;
  if (start !== lastWritten.start) lastWritten = { date: new Date(start).toISOString().slice(0, 10), start };
  const clock = time - start;
  const packed = (Math.floor(clock / HOUR) * 100 + (Math.floor(clock / MINUTE) % 60)) * 100 * SECOND + (clock % MINUTE);
  return `${lastWritten.date} ${String(packed).padStart(9, "0")}+0000`;
}
