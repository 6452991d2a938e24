import type { Fields } from "../paths.js";
import type { Preset } from "../preset.js";
import { Refusal } from "../rejects.js";

/** Safecast's bGeigie logs. The value is counts per minute. */
export const bgeigie: Preset = {
  sentence: { start: /^\$[A-Z]{2,3}RDD,/, read },
  fields: { value: ["cpm"] },
};

function read(line: string): Fields | Refusal {
  const [body, checksum] = line.slice(1).split("*");
  const cells = body.split(",");
  if (cells.length < 13 || (checksum !== undefined && parseInt(checksum, 16) !== checksumOf(body))) {
    return new Refusal("bad-row", "the bGeigie sentence is cut short or fails its checksum");
  }
  const [, id, time, cpm, cp5s, total, counted, lat, northSouth, lon, eastWest, altitude, fix] = cells;
  if (fix !== "A") return new Refusal("no-fix", "the bGeigie had no GPS fix");
  if (counted !== "A") return new Refusal("bad-value", "the bGeigie marks this count as void, as in its first minute");
  return { id, time, lon: degrees(lon, eastWest), lat: degrees(lat, northSouth), cpm, cp5s, total, altitude };
}

function checksumOf(body: string): number {
  let sum = 0;
  for (let at = 0; at < body.length; at++) sum ^= body.charCodeAt(at);
  return sum;
}

/** NMEA's dddmm.mmmm. Some firmware does not pad it, so it is split by arithmetic and not by column. */
function degrees(text: string, hemisphere: string): number {
  const packed = text ? Number(text) : NaN;
  const size = Math.floor(packed / 100) + (packed % 100) / 60;
  return hemisphere === "S" || hemisphere === "W" ? -size : size;
}
