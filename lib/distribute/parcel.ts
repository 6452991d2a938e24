// A tile's order as bytes that stand alone, and back. Both ways run on threads.
import { createHash, randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { jobs, type WorkOrder } from "../execute/jobs.js";
import { Cuboid } from "../index/cuboid.js";
import { Field, type Rows } from "../index/rows.js";
import { SharedMemory } from "../index/shared-memory.js";
import { release, seal, SUBPANE_CAPACITY } from "../index/subpane.js";
import { Excerpt } from "./excerpt.js";

export interface Parcel {
  /** The hash of the bytes. */
  id: string;
  bytes: Uint8Array;
  readings: number;
}

const cuboid = new Cuboid();
const memory = new SharedMemory();
let current: { key: string; excerpt: Excerpt } | undefined;

export function pack(order: WorkOrder<"tile">): Parcel {
  const { key, snapshot, ...rest } = order;
  if (current?.key !== key) current = { key, excerpt: Excerpt.open(cuboid, order) };
  const rows = current.excerpt.of(order);
  const parts: Rows[] = [];
  for (let from = 0; from < rows.count; from += SUBPANE_CAPACITY) {
    const to = Math.min(rows.count, from + SUBPANE_CAPACITY);
    const numbers = rows.numbers.subarray(from * Field.Count, to * Field.Count);
    parts.push({ numbers, sensors: rows.sensors.subarray(from, to), count: to - from });
  }
  const bytes = serialize({ ...rest, buckets: snapshot.buckets, parts });
  return { id: createHash("sha256").update(bytes).digest("hex"), bytes, readings: rows.count };
}

/** Does a packed order, and returns its result as bytes. */
export function perform(bytes: Uint8Array): Uint8Array {
  const { buckets, parts, ...order } = deserialize(bytes);
  const subpanes = (parts as Rows[]).map((rows) => seal(rows, buckets, memory));
  const count = subpanes.reduce((sum, subpane) => sum + subpane.count, 0);
  try {
    const snapshot = { buckets, subpanes, held: [], start: -Infinity, end: Infinity, count };
    return serialize(jobs.tile({ ...order, key: randomUUID(), snapshot }));
  } finally {
    for (const subpane of subpanes) release(subpane, memory);
  }
}
