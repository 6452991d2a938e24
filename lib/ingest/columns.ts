import type { ReadingBatch } from "../model/reading.js";
import type { Input, Slices } from "./input.js";
import type { Layout } from "./layout.js";
import { MAX_WORD, SLICE } from "./limits.js";
import type { Fields } from "./paths.js";
import { isFix } from "./positions.js";
import { quote, Refusal } from "./rejects.js";
import { epochToTime, unitsPerSecond } from "./times.js";

/** Columns cost the reader nothing, so a slice is sized by the index's work alone. */
const COLUMN_SLICE = 4 * SLICE;

type Column = unknown[] | Float64Array;

/** Whether the value and at least one other part of a reading are columns. */
export function hasColumns(record: Fields, { keyOf }: Layout): boolean {
  const columns = Object.values(keyOf).filter((key) => isColumn(record[key]));
  return columns.length > 1 && columns.includes(keyOf.value as string);
}

function isColumn(given: unknown): boolean {
  return Array.isArray(given) || isTyped(given);
}

function isTyped(given: unknown): given is Float64Array {
  return ArrayBuffer.isView(given) && "length" in given;
}

/** A Buffer holds little-endian Float64. Other typed arrays are what they say. */
function columnOf(given: Column): Column | undefined {
  if (!("readDoubleLE" in given) || !isTyped(given)) return given;
  if (given.byteLength % 8 !== 0) return undefined;
  const aligned = given.byteOffset % 8 === 0 ? given : new Uint8Array(given);
  return new Float64Array(aligned.buffer, aligned.byteOffset, given.byteLength / 8);
}

/** Reads an object whose fields are columns of equal length. A field that is no column holds for every reading. */
export function* readColumns(input: Input, payload: Fields, layout: Layout): Slices {
  const used = Object.values(layout.keyOf);
  const fields = Object.fromEntries(
    used.map((key) => [key, isColumn(payload[key]) ? columnOf(payload[key] as Column) : payload[key]]),
  );
  const count = (layout.value?.(fields, undefined) as Column | undefined)?.length ?? NaN;
  const uneven = used.find((key) => isColumn(payload[key]) && (fields[key] as Column | undefined)?.length !== count);
  if (uneven !== undefined) {
    const reason = `column ${quote(uneven)} is not as long as the others; a Buffer takes 8 bytes a number`;
    return input.reject(new Refusal("bad-columns", reason), undefined);
  }
  const time = layout.time?.(fields, undefined);
  if (isTyped(time) && time.constructor.name === "Float32Array" && time[0] > 2 ** 24) {
    return input.reject(new Refusal("bad-columns", "Float32 rounds a time to minutes; use a Float64Array"), undefined);
  }

  const whole = batchOf(input, fields, layout, count);
  if (whole) {
    for (let start = 0; start < count; start += COLUMN_SLICE) {
      if (start > 0) yield input.take();
      input.addBatch(whole(start, Math.min(count, start + COLUMN_SLICE)));
    }
    return;
  }
  const table = input.reader.layouts.ofTable(used);
  const cells = used.map((key) => fields[key]);
  const columns = cells.map((cell) => (isColumn(cell) ? (cell as Column) : undefined));
  for (let at = 0; at < count; at++) {
    if (input.full) yield input.take();
    const row = columns.map((column, index) => (column ? (column[at] ?? null) : cells[index]));
    input.add(row, table, at + 1);
  }
}

/** Cuts batches straight from the columns, unless they or the settings need a look at each reading. */
function batchOf(
  input: Input,
  fields: Fields,
  layout: Layout,
  count: number,
): ((start: number, end: number) => ReadingBatch) | undefined {
  const { settings } = input.reader;
  const { topic, arrival, retained } = input.envelope;
  const { timeFormat } = settings;
  if (!input.unfiltered) return undefined;

  const geographic = Boolean(layout.lon);
  const getters = [geographic ? layout.lon : layout.x, geographic ? layout.lat : layout.y, layout.value];
  const [x, y, value] = getters.map((getter) => getter?.(fields, topic));
  const [id, time, type] = [layout.id, layout.time, layout.type].map((getter) => getter?.(fields, topic));
  const sensorType = type ?? settings.sensorType;
  if (!isNumbers(x) || !isNumbers(y) || !isNumbers(value) || layout.date) return undefined;
  if (geographic && !allFixes(x, y)) return undefined;
  if (id === undefined ? layout.required.id : !isNumbers(id) && !isNames(id)) return undefined;
  if (sensorType !== undefined && (typeof sensorType !== "string" || sensorType !== (settings.sensorType ?? type))) {
    return undefined;
  }
  if (time === undefined ? retained || layout.required.time : !isNumbers(time)) return undefined;
  if (timeFormat && !/^[mun]?s$/.test(timeFormat)) return undefined;

  const times = time as Float64Array | undefined;
  const perSecond = unitsPerSecond(times?.[count >> 1] || (times?.find((time) => time > 0) ?? 0), timeFormat);
  const timesOf = (start: number, end: number): Float64Array => {
    const part = times?.subarray(start, end) ?? new Float64Array(end - start).fill(arrival);
    return !times || perSecond === 1e3 ? part : new Float64Array(part).map((time) => epochToTime(time, perSecond));
  };
  return (start, end) => ({
    count: end - start,
    geographic,
    sensorType,
    hold: settings.hold || undefined,
    x: x.subarray(start, end),
    y: y.subarray(start, end),
    value: value.subarray(start, end),
    time: timesOf(start, end),
    id: isNumbers(id) ? id.subarray(start, end) : (id as string[] | undefined)?.slice(start, end),
    row: rowNumbers(start, end),
  });
}

function isNumbers(given: unknown): given is Float64Array {
  return isTyped(given) && typeof given[0] === "number";
}

function allFixes(lons: Float64Array, lats: Float64Array): boolean {
  for (let at = 0; at < lons.length; at++) if (!isFix(lons[at], lats[at])) return false;
  return true;
}

function isNames(given: unknown): boolean {
  return (
    Array.isArray(given) &&
    given.every((id) => typeof id === "number" || (typeof id === "string" && id.length <= MAX_WORD))
  );
}

function rowNumbers(start: number, end: number): Uint32Array {
  const rows = new Uint32Array(end - start);
  for (let at = 0; at < rows.length; at++) rows[at] = start + at + 1;
  return rows;
}
