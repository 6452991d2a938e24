import { totalmem } from "node:os";
import { getHeapStatistics } from "node:v8";

/** How an index and its queries are doing. Sizes are in bytes and durations in milliseconds. */
export interface Health {
  /** Readings in the index. */
  held: number;
  /** Readings that wait for a replay's maps to catch up. */
  waiting: number;
  memory: number;
  memoryLimit: number;
  restoring: boolean;
  queries: QueryHealth[];
}

export interface QueryHealth {
  sensorType?: string;
  window: number;
  slide: number;
  /** Windows evaluated, and left out because the query had fallen behind the live clock. */
  done: number;
  skipped: number;
  /** How long the last window took. */
  frameTime?: number;
}

/** Ids and held values are on the heap, so its limit counts as well as the machine's or the container's. */
export function defaultMemoryLimit(): number {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.floor(Math.min(machine / 4, getHeapStatistics().heap_size_limit / 2));
}
