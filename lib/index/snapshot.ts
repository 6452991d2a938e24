import type { Buckets } from "./buckets.js";
import { type Filter, Sieve } from "./filter.js";
import { forEachRow, type RowVisitor } from "./rows.js";
import { rowsOf, type Subpane } from "./subpane.js";

/** The readings of one type in (start, end], as they were at one moment. It is plain data, for workers to read. */
export interface Snapshot {
  buckets: Buckets;
  /** They may reach beyond the window. */
  subpanes: Subpane[];
  /** Held values, dated at the interpolation centre. All of them count. */
  held: Subpane[];
  start: number;
  end: number;
  /** Only the readings that pass count. */
  filter?: Filter;
  /** With a filter, it is an upper bound until `countFiltered` has had a thread count them. */
  count: number;
}

/** A snapshot whose memory is kept from reuse until it is released. */
export interface PinnedSnapshot {
  snapshot: Snapshot;
  /** Two snapshots of one stretch of time with the same version hold the same readings. */
  version: string;
  idOf(sensor: number): string;
  release(): void;
}

export function forEachReading({ subpanes, held, start, end, filter }: Snapshot, visitor: RowVisitor): void {
  const sieve = filter && new Sieve(filter);
  const visit: RowVisitor = sieve
    ? (x, y, time, value, sensor) => sieve.passes(x, y, value, sensor) && visitor(x, y, time, value, sensor)
    : visitor;
  const visitWithin: RowVisitor = (x, y, time, value, sensor) => {
    if (time > start && time <= end) visit(x, y, time, value, sensor);
  };
  for (const subpane of subpanes) {
    forEachRow(rowsOf(subpane), subpane.first > start && subpane.last <= end ? visit : visitWithin);
  }
  for (const subpane of held) forEachRow(rowsOf(subpane), visit);
}

export function countReadings(snapshot: Snapshot): number {
  let count = 0;
  forEachReading(snapshot, () => count++);
  return count;
}
