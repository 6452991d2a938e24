import type { Buckets } from "./buckets.js";
import { dropDuplicates } from "./duplicates.js";
import { Field, RowBuffer, type RowVisitor, forEachRow } from "./rows.js";
import type { SharedMemory } from "./shared-memory.js";
import { release, rowsOf, seal, type Subpane, SUBPANE_CAPACITY } from "./subpane.js";

/** The readings of one stretch of time. They expire together. */
type Pane = Subpane[];

/** A subpane this small is always merged with the next. */
const SMALL_SUBPANE = 1024;

const unsealed = new RowBuffer();

/** Panes in time order: new ones open at the front, and expired ones at the back give their memory to them. */
export class PaneRing {
  /** The time of the newest reading that has expired. */
  lostUpTo = -Infinity;
  /** By their ends. A pane holds the times in (end − paneLength, end]. Only panes with readings exist. */
  private readonly panes = new Map<number, Pane>();
  private sortedEnds?: number[];
  /** The lengths that panes had up to certain times, oldest first. */
  private earlier: { upTo: number; paneLength: number }[] = [];
  private readonly inbox = new RowBuffer();
  private sealedCount = 0;

  constructor(
    readonly buckets: Buckets,
    public paneLength: number,
    private readonly memory: SharedMemory,
  ) {}

  /** Duplicates are among them until they are sealed. */
  get count(): number {
    return this.sealedCount + this.inbox.count;
  }

  /** The memory of the readings that are not yet sealed. */
  get inboxBytes(): number {
    return this.inbox.count * (8 * Field.Count + 4);
  }

  add(x: number, y: number, time: number, value: number, sensor: number): void {
    this.inbox.push(x, y, time, value, sensor);
    if (this.inbox.count === SUBPANE_CAPACITY) this.sealInbox();
  }

  /** The subpanes that may hold readings in (start, end]. */
  within(start: number, end: number): Subpane[] {
    const found: Subpane[] = [];
    for (const pane of this.panesFrom(start, end)) {
      found.push(...pane.filter(({ first, last }) => last > start && first <= end));
    }
    return found;
  }

  /** The time of the oldest reading after `after`, or Infinity. */
  nextTime(after: number): number {
    let next = Infinity;
    for (const pane of this.panesFrom(after, Infinity)) {
      for (const subpane of pane) {
        if (subpane.first > after) next = Math.min(next, subpane.first);
        else if (subpane.last > after) {
          forEachRow(rowsOf(subpane), (_x, _y, time) => void (time > after && time < next && (next = time)));
        }
      }
      if (next < Infinity) break;
    }
    return next;
  }

  /** Drops each pane that has nothing newer than `horizon`, whole. */
  expire(horizon: number): void {
    const ends = this.ends();
    let expired = 0;
    for (; expired < ends.length && ends[expired] <= horizon; expired++) {
      for (const subpane of this.panes.get(ends[expired]) ?? []) {
        this.lostUpTo = Math.max(this.lostUpTo, subpane.last);
        this.drop(subpane);
      }
      this.panes.delete(ends[expired]);
    }
    ends.splice(0, expired);
    while (this.earlier[0]?.upTo <= horizon) this.earlier.shift();
  }

  /** Gives the panes that are still to come another length. No reading moves. */
  continueWith(paneLength: number): void {
    this.sealInbox();
    const end = this.ends().at(-1) ?? -Infinity;
    const newest = this.panes.get(end);
    if (newest && end > (this.earlier.at(-1)?.upTo ?? -Infinity)) {
      const upTo = Math.max(...newest.map(({ last }) => last));
      this.panes.delete(end);
      this.panes.set(upTo, newest);
      this.sortedEnds = undefined;
      this.earlier.push({ upTo, paneLength: this.paneLength });
    }
    this.paneLength = paneLength;
  }

  forEach(visit: RowVisitor): void {
    for (const subpane of this.within(-Infinity, Infinity)) forEachRow(rowsOf(subpane), visit);
  }

  clear(): void {
    this.inbox.count = 0;
    this.expire(Infinity);
  }

  private paneEnd(time: number): number {
    for (const { upTo, paneLength } of this.earlier) {
      if (time <= upTo) return Math.min(upTo, Math.ceil(time / paneLength) * paneLength);
    }
    return Math.ceil(time / this.paneLength) * this.paneLength;
  }

  private ends(): number[] {
    return (this.sortedEnds ??= [...this.panes.keys()].sort((a, b) => a - b));
  }

  private *panesFrom(start: number, end: number): Generator<Pane> {
    this.sealInbox();
    const ends = this.ends();
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle] < this.paneEnd(start)) low = middle + 1;
      else high = middle;
    }
    for (; low < ends.length && ends[low] <= this.paneEnd(end); low++) yield this.panes.get(ends[low]) ?? [];
  }

  private sealInbox(): void {
    const { inbox } = this;
    if (inbox.count === 0) return;
    // For each pane, where its stretches of the inbox start and end. Readings in time order make one stretch.
    const stretches = new Map<number, number[]>();
    for (let from = 0, to = 0; from < inbox.count; from = to) {
      const end = this.paneEnd(inbox.numbers[from * Field.Count + Field.Time]);
      while (++to < inbox.count && this.paneEnd(inbox.numbers[to * Field.Count + Field.Time]) === end);
      if (!stretches.get(end)?.push(from, to)) stretches.set(end, [from, to]);
    }
    for (const [end, limits] of stretches) {
      unsealed.count = 0;
      for (let i = 0; i < limits.length; i += 2) unsealed.append(inbox, limits[i], limits[i + 1]);
      this.sealInto(this.pane(end), unsealed);
    }
    inbox.count = 0;
  }

  private pane(end: number): Pane {
    let pane = this.panes.get(end);
    if (!pane) {
      this.panes.set(end, (pane = []));
      if (end > (this.sortedEnds?.at(-1) ?? Infinity)) this.sortedEnds?.push(end);
      else this.sortedEnds = undefined;
    }
    return pane;
  }

  private sealInto(pane: Pane, rows: RowBuffer): void {
    dropDuplicates(rows, pane);
    if (rows.count === 0) return;
    // Merging with subpanes of like size keeps them few, at a logarithmic cost per reading.
    for (let last = pane.at(-1); last; last = pane.at(-1)) {
      if (last.count > Math.max(SMALL_SUBPANE, rows.count) || last.count + rows.count > SUBPANE_CAPACITY) break;
      rows.append(rowsOf(last));
      this.drop(last);
      pane.pop();
    }
    pane.push(seal(rows, this.buckets, this.memory));
    this.sealedCount += rows.count;
  }

  private drop(subpane: Subpane): void {
    this.sealedCount -= subpane.count;
    release(subpane, this.memory);
  }
}
