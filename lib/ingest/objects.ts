import { hasColumns, readColumns } from "./columns.js";
import type { Input, Slices } from "./input.js";
import { hasPosition, type Layout, ROLES } from "./layout.js";
import { MAX_DEPTH, MAX_FIELDS } from "./limits.js";
import { type Fields, isObject } from "./paths.js";
import type { Preset } from "./preset.js";
import { quote, Refusal } from "./rejects.js";

/** Where an item stands in its payload. */
interface Place {
  depth: number;
  /** The line of a file; without one, items are numbered by their list. */
  line?: number;
  preset?: Preset;
  /** The preset has unpacked the item already. */
  unpacked?: boolean;
  /** The other fields of the object that held the list. They hold for each of its items. */
  shared?: Fields;
}

/** Reads parsed JSON: a bare value, a record, or lists and objects of records. */
export function* readData(input: Input, data: unknown, line?: number): Slices {
  if (!isObject(data)) return readBare(input, data, line);
  const rest = readItem(input, data, { depth: 0, line, preset: input.preset }, line);
  if (rest) yield* rest;
}

/** A value on its own belongs to the sensor that the topic names. */
export function readBare(input: Input, value: unknown, row?: number): void {
  const { settings, layouts } = input.reader;
  const key = settings.value ?? "value";
  input.add({ [key]: value ?? null }, layouts.ofObject([key], input.preset), row);
}

/** Reads a single record at once. For anything that holds more, it returns the work still to do. */
function readItem(input: Input, item: unknown, place: Place, row?: number): Slices | undefined {
  if (item instanceof Refusal) return refuse(input, item, undefined, row);
  if (!isObject(item) || ArrayBuffer.isView(item)) {
    return refuse(input, new Refusal("bad-payload", `a reading must be an object, not ${quote(item)}`), item, row);
  }
  if (place.depth > MAX_DEPTH) {
    return refuse(input, new Refusal("too-deep", `lists are nested more than ${MAX_DEPTH} deep`), undefined, row);
  }
  if (Array.isArray(item)) return readList(input, item, place);

  const record = place.shared ? Object.assign({}, place.shared, item) : item;
  const keys = Object.keys(record);
  if (keys.length > MAX_FIELDS) {
    return refuse(input, new Refusal("too-large", `a record has over ${MAX_FIELDS} fields`), undefined, row);
  }
  const layout = input.reader.layouts.ofObject(keys, place.preset);
  const { preset } = layout;
  if (!place.unpacked) {
    const list = layout.lists.length > 0 ? listIn(record, layout) : undefined;
    if (list)
      return readList(input, list, { ...place, shared: sharedFields(input, record, layout, list) ?? place.shared });
    if (isObject(layout.value?.(record, undefined)) && hasColumns(record, layout)) {
      return readColumns(input, record, layout);
    }
    if (preset?.unpack) {
      const records = preset.unpack(record);
      const inner = { depth: place.depth, line: place.line, preset, unpacked: true };
      if (records.length === 1) return readItem(input, records[0], inner, row);
      if (records.length === 0) input.intake.skipped++;
      return readList(input, records, inner);
    }
  }
  input.add(record, layout, row);
  return undefined;
}

function* readList(input: Input, list: unknown[], outer: Place): Slices {
  const { line, preset, unpacked, shared } = outer;
  const place = { depth: outer.depth + 1, line, preset, unpacked, shared };
  let items = list;
  const [first] = list;
  if (!place.unpacked && isRecord(first)) {
    const found = input.reader.layouts.ofObject(keysOf(first), preset).preset;
    if (found?.unpackList) [items, place.preset, place.unpacked] = [found.unpackList(list), found, true];
  }
  for (let at = 0; at < items.length; at++) {
    if (input.full) yield input.take();
    const rest = readItem(input, items[at], place, place.line ?? at + 1);
    if (rest) yield* rest;
  }
}

function refuse(input: Input, refusal: Refusal, source: unknown, row?: number): undefined {
  input.reject(refusal, source, row);
  return undefined;
}

function listIn(record: Fields, layout: Layout): unknown[] | undefined {
  for (const getter of layout.lists) {
    const list = getter(record, undefined);
    if (!Array.isArray(list)) continue;
    const value = layout.value?.(record, undefined);
    // A reading may carry lists of its own.
    if (value !== undefined && !isObject(value)) return undefined;
    if (list.length === 0 ? !layout.id && !hasPosition(layout) : list.slice(0, 100).some(isRecord)) return list;
  }
  return undefined;
}

function isRecord(item: unknown): item is Fields {
  return isObject(item) && !Array.isArray(item);
}

/** The fields around a list that its items lack. An envelope's `type` and `name` are the message's, not a sensor's. */
function sharedFields(input: Input, record: Fields, outer: Layout, list: unknown[]): Fields | undefined {
  const inner = input.reader.layouts.ofObject(keysOf(list.find(isRecord) ?? {}));
  if (!ROLES.some((role) => role !== "value" && outer[role] && !inner[role])) return undefined;
  const left = ["type", "name", ...ROLES.map((role) => inner[role] && outer.keyOf[role])];
  const entries = Object.entries(record).filter(([key, field]) => field !== list && !left.includes(key));
  return entries.length > 0 ? Object.fromEntries(entries.slice(0, 100)) : undefined;
}

function keysOf(item: Fields): string[] {
  return ArrayBuffer.isView(item) ? [] : Object.keys(item).slice(0, MAX_FIELDS);
}
