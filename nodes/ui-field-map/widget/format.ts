import { DAY } from "../../../lib/model/units.js";
import { formatValue } from "../../../lib/raster/ticks.js";
import type { Place } from "../protocol.js";

export function formatQuantity(value: number, unit: string, digits?: number): string {
  return `${formatValue(value, digits)} ${unit}`.trim();
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** In the viewer's language and time zone, with the year only if it is not obvious. */
export function formatInstant(time: number): string {
  const options: Intl.DateTimeFormatOptions = {
    year: Math.abs(Date.now() - time) > 180 * DAY ? "numeric" : undefined,
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: "2-digit",
    timeZoneName: "short",
  };
  // Making a format takes longer than painting a frame's legend.
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(undefined, options);
  formats.set(key, format);
  return format.format(time);
}

export function formatPlace({ x, y, lon, lat }: Place): string {
  if (lon === undefined || lat === undefined) return `x ${x.toFixed(1)} m, y ${y.toFixed(1)} m`;
  const degrees = (angle: number, sides: string): string =>
    `${Math.abs(angle).toFixed(4)}° ${sides[angle < 0 ? 1 : 0]}`;
  return `${degrees(lat, "NS")}, ${degrees(lon, "EW")}`;
}
