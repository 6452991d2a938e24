import { mix, mixNumber } from "./hashing.js";
import { ANONYMOUS, Field } from "./rows.js";
import { forEachReading, type Snapshot } from "./snapshot.js";

export interface Survey {
  /** Rows of x, y, time and value. */
  numbers: Float64Array;
  sensors: Int32Array;
  /** The number of sensors; an estimate when they were sampled. */
  total: number;
}

/** Each sensor's reading nearest in time to `centre`. Of more than `most` sensors, a sample that is steady over time. */
export function surveySensors(snapshot: Snapshot, centre: number, most: number): Survey {
  const bySensor = new Map<number, [x: number, y: number, time: number, value: number, sensor: number]>();
  // The sample is the sensors whose hash is below this. It falls until few enough are left.
  const HASHES = 1 << 30;
  let limit = HASHES;
  // With the nearest subpanes first, few readings replace an earlier one.
  const subpanes = snapshot.subpanes.toSorted((a, b) => Math.abs(a.last - centre) - Math.abs(b.last - centre));
  forEachReading({ ...snapshot, subpanes }, (x, y, time, value, sensor) => {
    const hash = mix(sensor === ANONYMOUS ? mixNumber(mixNumber(0, x), y) : mix(0, sensor), 0) >>> 2;
    if (hash >= limit) return;
    const best = bySensor.get(hash);
    if (
      best &&
      (Math.abs(time - centre) - Math.abs(best[2] - centre) ||
        best[2] - time ||
        x - best[0] ||
        y - best[1] ||
        value - best[3]) >= 0
    )
      return;
    bySensor.set(hash, [x, y, time, value, sensor]);
    while (bySensor.size > most) {
      limit = Math.floor(limit * 0.6);
      for (const key of bySensor.keys()) if (key >= limit) bySensor.delete(key);
    }
  });
  const found = [...bySensor.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const numbers = new Float64Array(found.length * Field.Count);
  found.forEach((row, i) => numbers.set(row.slice(0, Field.Count), i * Field.Count));
  const total = Math.min(snapshot.count, Math.round((found.length * HASHES) / Math.max(1, limit)));
  return { numbers, sensors: Int32Array.from(found, (row) => row[4]), total };
}

/** What plain window aggregates are made from. */
export interface Totals {
  count: number;
  sensors: number;
  min: number;
  max: number;
  sum: number;
}

export function totalsOf(snapshot: Snapshot): Totals {
  const values = new Float64Array(snapshot.count);
  const sensors = new Set<number | string>();
  let count = 0;
  forEachReading(snapshot, (x, y, _time, value, sensor) => {
    values[count++] = value;
    sensors.add(sensor === ANONYMOUS ? `${x},${y}` : sensor);
  });
  // A sum in sorted order does not depend on the order of arrival.
  const sorted = values.subarray(0, count).sort();
  const sum = count > 0 ? sorted.reduce((a, b) => a + b) : NaN;
  return { count, sensors: sensors.size, min: sorted[0] ?? NaN, max: sorted.at(-1) ?? NaN, sum };
}
