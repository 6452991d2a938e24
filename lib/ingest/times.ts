import type { TokenParser } from "luxon";
import { DAY, SECOND } from "../model/units.js";
import { dayStart, timeOfDay } from "./calendar.js";
import { loadLuxon } from "./libraries.js";
import { MAX_WORD } from "./limits.js";
import { parsePlain } from "./numbers.js";
import { isObject } from "./paths.js";
import { quote, Refusal } from "./rejects.js";
import { Scanner, Stamp } from "./scanner.js";
import type { TimeZone } from "./zone.js";

export const CLOCK = /^\s*\d\d?:\d\d/;
const DATE_AND_CLOCK =
  /^(.+?)(?:(?:T|,? |_)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(Z|UTC|GMT)? ?(?:([+-])(\d\d?):?(\d\d)?)?)?$/i;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)?|(\d\d)(\d\d)(\d\d)$)/;
const COMPACT_DAY = /^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d{4})?$/;
const NAMED_MONTHS = ["d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"];
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const YEAR_10000 = Date.UTC(10_000, 0);
const PER_SECOND: Partial<Record<string, number>> = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

const scanner = new Scanner();

/** How many of an epoch number's units make a second, by `format` or else by its size. */
export function unitsPerSecond(epoch: number, format?: string): number {
  const size = Math.abs(epoch);
  return (format && PER_SECOND[format]) || (size < 1e11 ? 1 : size < 1e14 ? 1e3 : size < 1e17 ? 1e6 : 1e9);
}

export function epochToTime(epoch: number, perSecond: number): number {
  // Whole microseconds are as fine as a double is here; rounding to them makes every spelling of a time equal.
  return perSecond === 1e3 ? epoch : Math.round(perSecond === 1e9 ? epoch / 1e3 : epoch * (1e6 / perSecond)) / 1e3;
}

export interface TimeOptions {
  format?: string;
  zone?: TimeZone;
  /** Whether readings are about as old as their arrival. */
  live: boolean;
}

/** Reads the times of one file or message, and learns its conventions from those that can be read only one way. */
export class TimeReader {
  /** Whether the last time read was text that named no zone. */
  zoneless = false;
  private dayFirst = false;
  private monthFirst = false;
  /** Some number was no date, so those that look like dates are epoch numbers too. */
  private counts = false;
  private pattern?: TokenParser;
  /** Neighbouring records mostly share their date. */
  private lastDate?: { given: string; start: number };

  constructor(
    private readonly options: TimeOptions,
    private readonly arrival: number,
  ) {}

  read(given: unknown): number | Refusal {
    this.zoneless = false;
    const time = this.parse(given);
    if (typeof time !== "number" || Math.abs(time) < YEAR_10000) return time;
    const { format } = this.options;
    const fix = format ? `does not fit timeFormat ${format}` : "is not a date and time; use ISO 8601 or set timeFormat";
    return new Refusal("bad-time", `${quote(given)} ${fix}`);
  }

  private parse(given: unknown): number | Refusal {
    if (given instanceof Stamp) return this.fromStamp(given, "");
    if (isObject(given)) {
      if (typeof given.secondsFromArrival === "number") return this.arrival + given.secondsFromArrival * SECOND;
      return typeof given.getTime === "function" ? Number(given.getTime()) : NaN;
    }
    const { format } = this.options;
    if (format?.includes("y") && format.length > 3) return this.fromPattern(String(given).trim(), format);
    if (typeof given === "number" || typeof given === "bigint") return this.fromNumber(Number(given));
    if (typeof given !== "string" || given.length > MAX_WORD) return NaN;
    const stamp = scanner.load(given).stamp();
    if (stamp && scanner.at === given.length) return this.fromStamp(stamp, given);
    const number = parsePlain(given.trim().replace(",", "."));
    return Number.isNaN(number) ? this.fromText(given.trim().replace(/\s{2,}|[^\S ]/g, " ")) : this.fromNumber(number);
  }

  private fromStamp({ time, zoned }: Stamp, text: string): number | Refusal {
    return zoned ? time : this.fromWallTime(time, text);
  }

  private fromNumber(number: number): number | Refusal {
    const { format } = this.options;
    if (format === "excel") return this.fromWallTime(EXCEL_EPOCH + Math.round(number * DAY), String(number));
    if (!(format && PER_SECOND[format])) {
      if (number >= 19e12 && number < 21e12) return this.fromText(String(number));
      const isDayNumber = number >= 30_000 && number < 60_000;
      const isCompact = (number < 21e6 || (number >= 19e10 && number < 21e10)) && COMPACT_DAY.test(String(number));
      if (!isDayNumber && !isCompact) this.counts = true;
      else if (!this.counts) {
        const other = isDayNumber ? "excel" : number < 21e6 ? "yyyyMMdd" : "yyyyMMddHHmm";
        return new Refusal("ambiguous-time", `${number} could be a date or seconds; set timeFormat to ${other} or s`);
      }
    }
    return epochToTime(number, unitsPerSecond(number, format));
  }

  private fromText(text: string): number | Refusal {
    const spelled = COMPACT.test(text) ? text.replace(COMPACT, "$1-$2-$3T$4$7:$5$8:$6$9").replace(/:(?!\d)/, "") : text;
    const match = DATE_AND_CLOCK.exec(spelled);
    if (!match) return NaN;
    const [, date, hour = "0", minute = "0", second = "0", half, utc, sign, zoneHours, zoneMinutes = "0"] = match;
    const day = date === this.lastDate?.given ? this.lastDate.start : this.fromDate(date);
    if (typeof day !== "number") return day;
    this.lastDate = { given: date, start: day };
    if (half && Number(hour) > 12) return NaN;
    const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour);
    const time = day + timeOfDay(hours, Number(minute), Number(second.replace(",", ".")));
    if (sign) return time - (sign === "-" ? -1 : 1) * timeOfDay(Number(zoneHours), Number(zoneMinutes), 0);
    return utc ? time : this.fromWallTime(time, text);
  }

  private fromDate(text: string): number | Refusal {
    const [, first, mark, second, third] = /^(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})$/.exec(text) ?? [];
    if (!first) return namedDate(text);
    const [a, b, c] = [first, second, third].map(Number);
    if (first.length === 4) return dayStart(a, b, c);

    const { format } = this.options;
    const year = third.length === 2 ? c + (c < 70 ? 2000 : 1900) : third.length === 4 ? c : NaN;
    const [dmy, mdy] = [dayStart(year, b, a), dayStart(year, a, b)];
    if (format === "dmy" || format === "mdy") return format === "dmy" ? dmy : mdy;
    if (Number.isNaN(dmy) && Number.isNaN(mdy)) return NaN;
    if (third.length === 2) {
      const fix = "set timeFormat to dmy, mdy or a pattern";
      return new Refusal("ambiguous-time", `${quote(text)} does not show which part is the year; ${fix}`);
    }
    if (a === b) return dmy;
    // Nobody writes the month first with dots.
    this.dayFirst ||= Number.isNaN(mdy) || mark === ".";
    this.monthFirst ||= Number.isNaN(dmy);
    if (this.dayFirst !== this.monthFirst) return this.dayFirst ? dmy : mdy;
    const problem = this.dayFirst ? "is among both day-first and month-first dates" : "could be day/month or month/day";
    return new Refusal("ambiguous-time", `${quote(text)} ${problem}; set timeFormat to dmy or mdy`);
  }

  private fromPattern(text: string, format: string): number | Refusal {
    if (text.length > MAX_WORD) return NaN;
    const { DateTime } = loadLuxon();
    const options = { zone: "utc", locale: "en-US" };
    let time: number;
    try {
      this.pattern ??= DateTime.buildFormatParser(format, options);
      time = DateTime.fromFormatParser(text, this.pattern, options).toMillis();
    } catch {
      // Luxon throws for a pattern that contradicts itself, such as HH with am/pm.
      return NaN;
    }
    return /z/i.test(format.replace(/'(?!Z').*?'/g, "")) ? time : this.fromWallTime(time, text);
  }

  private fromWallTime(wallTime: number, text: string): number | Refusal {
    this.zoneless = true;
    const { zone, live } = this.options;
    if (!zone || !(Math.abs(wallTime) < YEAR_10000)) return wallTime;
    const [first, second] = zone.instantsAt(wallTime);
    if (first === undefined) {
      return new Refusal("bad-time", `${quote(text)} is in the hour that ${zone.name} skips; check timeZone`);
    }
    if (second === undefined) return first;
    if (live) return Math.abs(first - this.arrival) <= Math.abs(second - this.arrival) ? first : second;
    return new Refusal("repeated-hour", `${quote(text)} came twice in ${zone.name}; give such times with their offset`);
  }
}

/** `1 May 2024`, `01-May-2024`, `Wed, May 1, 2024`. */
function namedDate(text: string): number {
  const words = text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i, "").replace(/[-,./ ]+/g, " ");
  if (!/^(\d+ [a-z]+|[a-z]+ \d+) \d{4}$/i.test(words)) return NaN;
  const { DateTime } = loadLuxon();
  for (const format of NAMED_MONTHS) {
    const date = DateTime.fromFormat(words, format, { zone: "utc", locale: "en-US" });
    if (date.isValid) return date.toMillis();
  }
  return NaN;
}

/** Joins a date and a time of day. A time that is whole without the date is left alone. */
export function withDate(time: unknown, date: unknown): unknown {
  if (date === undefined || date === null || time === undefined || time === null) return time ?? date;
  if (isObject(date) || isObject(time) || time === "") return time;
  const text = String(time);
  return CLOCK.test(text) || parsePlain(text) < 240_000 ? `${String(date).trim()} ${text.trim()}` : time;
}
