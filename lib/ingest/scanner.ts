import { dayStart, timeOfDay } from "./calendar.js";

/** As an enum, the codes are compiled into the loops. */
export const enum Code {
  Newline = 10,
  Space = 32,
  Quote = 34,
  Plus = 43,
  Minus = 45,
  Point = 46,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  T = 84,
  Z = 90,
}

/** So many digits and their power of ten are both exact, so one division rounds as `Number` does. */
const MAX_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
/** Up to this length, copying a text by hand is faster than a call to the encoder. */
const SHORT = 64;
/** Room to look beyond a text's end. */
const SLACK = 32;

/** An ISO time that has been scanned. Without a zone, `time` is what the wall clock showed. */
export class Stamp {
  time = NaN;
  zoned = false;
}

/**
 * Reads the usual spellings of numbers and times where they stand in a text, without making a string of each. What it
 * declines may still be a number or a time: that is for NumberReader and TimeReader to say.
 */
export class Scanner {
  /** A byte for each character, and then 0. Bytes are read twice as fast as a string's characters. */
  bytes = new Uint8Array(SHORT + SLACK);
  at = 0;
  private readonly lastStamp = new Stamp();
  /** Neighbouring times mostly share their date. */
  private date = -1;
  private dayStart = NaN;

  load(text: string): this {
    const { length } = text;
    if (this.bytes.length < length + SLACK) this.bytes = new Uint8Array(2 * length + SLACK);
    const { bytes } = this;
    if (length <= SHORT) for (let at = 0; at < length; at++) bytes[at] = Math.min(text.charCodeAt(at), 127);
    else {
      const encoder = new TextEncoder();
      const isAscii = encoder.encodeInto(text, bytes).written === length;
      if (!isAscii) encoder.encodeInto(text.replace(/[\u0080-\uffff]/g, "?"), bytes);
    }
    bytes[length] = this.at = 0;
    return this;
  }

  /** Passes over a minus, digits and one decimal mark, given by its code. NaN if there are no digits or too many. */
  number(mark: number): number {
    const { bytes } = this;
    const sign = bytes[this.at] === Code.Minus ? -1 : 1;
    const start = sign < 0 ? this.at + 1 : this.at;
    let digits = 0;
    let point = -1;
    let at = start;
    for (; ; at++) {
      const digit = bytes[at] - Code.Zero;
      if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
      else if (bytes[at] === mark && point < 0 && at > start) point = at;
      else break;
    }
    this.at = at;
    if (at === start || at - start > MAX_DIGITS) return NaN;
    return (sign * digits) / POWERS_OF_TEN[point < 0 ? 0 : at - point - 1];
  }

  /** Passes over `2024-05-01T10:00:00`, any fraction, and `Z` or `+02:00`. The result holds until the next call. */
  stamp(): Stamp | undefined {
    const { bytes, at, lastStamp } = this;
    const between = bytes[at + 10];
    if (bytes[at + 4] !== Code.Minus || bytes[at + 7] !== Code.Minus || (between !== Code.T && between !== Code.Space))
      return undefined;
    if (bytes[at + 13] !== Code.Colon || bytes[at + 16] !== Code.Colon) return undefined;
    const year = pair(bytes, at) * 100 + pair(bytes, at + 2);
    const month = pair(bytes, at + 5);
    const day = pair(bytes, at + 8);
    const hour = pair(bytes, at + 11);
    const minute = pair(bytes, at + 14);
    const second = pair(bytes, at + 17);
    if ((year | month | day | hour | minute | second) < 0) return undefined;
    const date = (year * 100 + month) * 100 + day;
    if (date !== this.date) this.dayStart = dayStart(year, month, day);
    this.date = date;

    let end = at + 19;
    let fraction = 0;
    let scale = 1;
    if (bytes[end] === Code.Point) {
      for (end++; bytes[end] >= Code.Zero && bytes[end] <= Code.Nine; end++, scale *= 10) {
        fraction = fraction * 10 + bytes[end] - Code.Zero;
      }
    }
    let offset = 0;
    const zone = bytes[end];
    if (zone === Code.Plus || zone === Code.Minus) {
      const hours = pair(bytes, end + 1);
      const minutes = pair(bytes, end + 4);
      if ((hours | minutes) < 0 || bytes[end + 3] !== Code.Colon) return undefined;
      offset = (zone === Code.Minus ? -1 : 1) * timeOfDay(hours, minutes, 0);
      this.at = end + 6;
    } else this.at = zone === Code.Z ? end + 1 : end;
    lastStamp.zoned = this.at > end;
    lastStamp.time = this.dayStart + timeOfDay(hour, minute, second) - offset + (fraction * 1000) / scale;
    return lastStamp;
  }
}

/** Two digits, or a number so far below 0 that a year made with it is too. */
function pair(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - Code.Zero;
  const ones = bytes[at + 1] - Code.Zero;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -10_000;
}
