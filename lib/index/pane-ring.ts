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
  /** Pane `n` holds the times in ((n − 1) × paneLength, n × paneLength]. Only panes with readings exist. */
  private readonly panes = new Map<number, Pane>();
  private sortedNumbers?: number[];
  private readonly inbox = new RowBuffer();
  private sealedCount = 0;

  constructor(
    readonly buckets: Buckets,
    readonly paneLength: number,
    private readonly memory: SharedMemory,
  ) {}

  /** Duplicates are among them until they are sealed. */
  get count(): number {
    return this.sealedCount + this.inbox.count;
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
    const numbers = this.numbers();
    let expired = 0;
    for (; expired < numbers.length && numbers[expired] * this.paneLength <= horizon; expired++) {
      for (const subpane of this.panes.get(numbers[expired]) ?? []) this.drop(subpane);
      this.panes.delete(numbers[expired]);
    }
    numbers.splice(0, expired);
  }

  forEach(visit: RowVisitor): void {
    for (const subpane of this.within(-Infinity, Infinity)) forEachRow(rowsOf(subpane), visit);
  }

  clear(): void {
    this.inbox.count = 0;
    this.expire(Infinity);
  }

  private paneNumber(time: number): number {
    return Math.ceil(time / this.paneLength);
  }

  private numbers(): number[] {
    return (this.sortedNumbers ??= [...this.panes.keys()].sort((a, b) => a - b));
  }

  private *panesFrom(start: number, end: number): Generator<Pane> {
    this.sealInbox();
    const numbers = this.numbers();
    let [low, high] = [0, numbers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (numbers[middle] < this.paneNumber(start)) low = middle + 1;
      else high = middle;
    }
    for (; low < numbers.length && numbers[low] <= this.paneNumber(end); low++)
      yield this.panes.get(numbers[low]) ?? [];
  }

  private sealInbox(): void {
    const { inbox } = this;
    if (inbox.count === 0) return;
    // For each pane, where its stretches of the inbox start and end. Readings in time order make one stretch.
    const stretches = new Map<number, number[]>();
    for (let from = 0, to = 0; from < inbox.count; from = to) {
      const number = this.paneNumber(inbox.numbers[from * Field.Count + Field.Time]);
      while (++to < inbox.count && this.paneNumber(inbox.numbers[to * Field.Count + Field.Time]) === number);
      if (!stretches.get(number)?.push(from, to)) stretches.set(number, [from, to]);
    }
    for (const [number, ends] of stretches) {
      unsealed.count = 0;
      for (let i = 0; i < ends.length; i += 2) unsealed.append(inbox, ends[i], ends[i + 1]);
      this.sealInto(this.pane(number), unsealed);
    }
    inbox.count = 0;
  }

  private pane(number: number): Pane {
    let pane = this.panes.get(number);
    if (!pane) {
      this.panes.set(number, (pane = []));
      if (number > (this.sortedNumbers?.at(-1) ?? Infinity)) this.sortedNumbers?.push(number);
      else this.sortedNumbers = undefined;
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
