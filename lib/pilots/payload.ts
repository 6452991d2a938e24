import { listOf } from "../expression/tree.js";
import { parsePlain } from "../ingest/numbers.js";
import { type Fields, isAbsent, isObject } from "../ingest/paths.js";
import { quote, quoteAll } from "../ingest/rejects.js";
import { InputError } from "../model/errors.js";
import type { Inputs } from "./inputs.js";
import { everywhere, setRange, type Span, START, X, Y, Z } from "./space-time.js";
import { fromEpoch, parseTime, TIME_FORMS } from "./wire-time.js";

/** What a message says besides its payload. */
export interface Envelope {
  topic?: unknown;
  /** Milliseconds since the Unix epoch. */
  timestamp?: unknown;
  retain?: unknown;
}

const SPELLINGS = {
  x: ["x"],
  y: ["y"],
  z: ["z", "alt", "altitude"],
  lon: ["lon", "lng", "longitude"],
  lat: ["lat", "latitude"],
  time: ["time", "t", "timestamp"],
};
const SPAN_FIELDS = new Set(Object.values(SPELLINGS).flat());

/** The input that a topic names, as a whole or by its last level. */
export function inputNamed(names: readonly string[], topic: unknown): string | undefined {
  if (typeof topic !== "string") return undefined;
  const last = topic.slice(topic.lastIndexOf("/") + 1);
  return names.includes(last) ? last : undefined;
}

function numberIn(name: string, given: unknown): number {
  const isPlain = typeof given === "number" || typeof given === "boolean";
  const number = isPlain ? Number(given) : typeof given === "string" ? parsePlain(given.trim()) : NaN;
  if (Number.isFinite(number)) return number;
  throw new InputError(`${name} is ${quote(given)}, not a number`);
}

function timeIn(given: unknown): number {
  // A Date from a function node belongs to another realm.
  const isDate = isObject(given) && typeof given.getTime === "function";
  const text = typeof given === "string" ? parseTime(given.trim()) : NaN;
  const time = isDate ? Number(given) : typeof given === "number" ? fromEpoch(given) : text;
  if (Math.abs(time) < 1e14) return time;
  throw new InputError(`${quote(given)} is not a time; use ${TIME_FORMS}`);
}

/** A point, or a range given as a list of its two ends. */
function endsOf(given: unknown): [unknown, unknown] {
  return Array.isArray(given) && given.length === 2 ? [given[0], given[1]] : [given, given];
}

/** Stores a number or an object: values of inputs, the current position, or both. Throws an InputError. */
export function readPayload(inputs: Inputs, payload: unknown, envelope: Envelope): void {
  const fields: Fields = isObject(payload) ? payload : { value: payload };
  const given = inputs.names.filter((name) => Object.hasOwn(fields, name)).map((name) => [name, fields[name]] as const);
  const isPosition =
    inputNamed(["position"], envelope.topic) !== undefined ||
    (given.length === 0 && Object.keys(fields).every((key) => SPAN_FIELDS.has(key)));
  if (given.length === 0 && !isPosition && Object.hasOwn(fields, "value")) {
    const named =
      inputNamed([...inputs.names, "x", "y", "z"], envelope.topic) ?? inputNamed(inputs.names, fields.sensorType);
    const name = named ?? (inputs.names.length === 1 ? inputs.names[0] : undefined);
    if (!name) throw new InputError(`msg.topic must name the input that a value is for: ${listOf(inputs.names)}`);
    given.push([name, fields.value]);
  }
  const span = spanOf(inputs, fields, envelope);
  const isUntimed = Number.isNaN(span[START]);
  const position = [X, Y, Z].map((axis) => (span[2 * axis] + span[2 * axis + 1]) / 2);
  const moves = isPosition && !position.every(Number.isNaN);
  if (given.length === 0 && !moves) {
    const found = quoteAll(Object.keys(fields)) || "no fields";
    throw new InputError(`the payload has ${found}; expected ${listOf(inputs.names)}, or a position`);
  }
  if (moves) inputs.add({ names: ["x", "y", "z"], values: position, span });
  if (given.length > 0 && envelope.retain === true && isUntimed) {
    throw new InputError("a retained message without a time is of unknown age");
  }
  // One bad value does not cost the others.
  const faults = given.flatMap(([name, value]) => {
    try {
      inputs.add({ names: [name], values: [numberIn(name, value)], span });
      return [];
    } catch (error) {
      return [error];
    }
  });
  if (faults.length > 0) throw faults[0];
}

function spanOf(inputs: Inputs, fields: Fields, { timestamp }: Envelope): Span {
  const find = (part: keyof typeof SPELLINGS): unknown => {
    const key = SPELLINGS[part].find((name) => !isAbsent(fields[name]) && !inputs.names.includes(name));
    return key && fields[key];
  };
  const time = find("time") ?? (typeof timestamp === "number" ? new Date(timestamp) : timestamp);
  const [start, end] = isAbsent(time) ? [NaN, NaN] : endsOf(time).map(timeIn);
  if (start > end) throw new InputError("the time ends before it starts");
  const span = everywhere(start, end);
  const place = (axis: number, part: keyof typeof SPELLINGS, limit = Infinity): boolean => {
    const given = find(part);
    if (given === undefined) return false;
    const [one, other] = endsOf(given).map((each) => numberIn(part, each));
    if (Math.max(Math.abs(one), Math.abs(other)) > limit) throw new InputError(`${part} is beyond ±${limit}°`);
    setRange(span, axis, one, other);
    return true;
  };
  const [lon, lat] = inputs.coordinates === "latlon" ? [Y, X] : [X, Y];
  const [hasLon, hasLat] = [place(lon, "lon", 180), place(lat, "lat", 90)];
  if (hasLon !== hasLat) throw new InputError("lon and lat must come together");
  if (hasLon) inputs.expect("lonlat");
  else if ([place(X, "x"), place(Y, "y")].includes(true)) inputs.expect("plane");
  place(Z, "z");
  return span;
}
