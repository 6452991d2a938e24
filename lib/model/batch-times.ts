import type { ReadingBatch } from "./reading.js";

export function earliestOf({ time, count }: ReadingBatch): number {
  let first = Infinity;
  for (let i = 0; i < count; i++) if (time[i] < first) first = time[i];
  return first;
}

export function latestOf({ time, count }: ReadingBatch): number {
  let last = -Infinity;
  for (let i = 0; i < count; i++) if (time[i] > last) last = time[i];
  return last;
}
