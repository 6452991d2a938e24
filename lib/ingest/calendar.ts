import { DAY, HOUR, MINUTE, SECOND } from "../model/units.js";

/** The start of a day, or NaN if the calendar has no such day. */
export function dayStart(year: number, month: number, day: number): number {
  const start = Date.UTC(year, month - 1, day);
  const exists = year >= 100 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || start < Date.UTC(year, month));
  return exists ? start : NaN;
}

/** Milliseconds since midnight, or NaN if a clock shows no such time. */
export function timeOfDay(hour: number, minute: number, second: number): number {
  const time = hour * HOUR + minute * MINUTE + second * SECOND;
  return minute < 60 && second < 61 && time <= DAY ? time : NaN;
}
