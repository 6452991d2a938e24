import { InputError } from "../model/errors.js";
import type { Grid } from "../model/grid.js";
import { DAY } from "../model/units.js";
import { Series } from "./series.js";
import { SharedMemory } from "./shared-memory.js";

const MAX_PANES_PER_WINDOW = 32;
/** So many readings move to other panes within a few milliseconds. */
const QUICK_MOVE = 1 << 15;

/** The readings that all queries share, by sensor type, pane and bucket. The type of untyped readings is "". */
export class GridPaneIndex {
  readonly series = new Map<string, Series>();
  /** The time of the newest reading that has expired. */
  lostUpTo = -Infinity;
  /** How often it has been cleared, as for a new replay. */
  generation = 0;
  private readonly memory = new SharedMemory();
  private paneLength = DAY;

  constructor(readonly grid: Grid) {}

  get count(): number {
    return [...this.series.values()].reduce((sum, { ring }) => sum + ring.count, 0);
  }

  /** The shared memory in use. */
  get bytes(): number {
    return this.memory.lent;
  }

  /** All the memory in use: the readings, the sensors' ids and the held values. */
  get footprint(): number {
    let bytes = this.bytes;
    for (const series of this.series.values()) bytes += series.heapBytes;
    return bytes;
  }

  /** The series that takes readings of a type. */
  open(type: string, geographic: boolean): Series {
    let series = this.series.get(type);
    if (!series) this.series.set(type, (series = this.newSeries()));
    if (geographic && !series.geographic) series.reshape(this.paneLength, true);
    return series;
  }

  /** The series that a query reads: that of its type, or else the only one with readings in (start, end]. */
  select(type: string | undefined, start: number, end: number): { type?: string; series: Series } {
    const present = type === undefined ? this.typesWithin(start, end) : [type];
    if (present.length > 1) {
      const names = present
        .sort()
        .slice(0, 10)
        .map((name) => (name ? `"${name}"` : "one without a name"));
      throw new InputError(
        `the readings are of several types (${names.join(", ")}): set the sensor type to one of them`,
      );
    }
    return { type: present[0] || undefined, series: this.series.get(present[0]) ?? this.newSeries() };
  }

  /** The first time after `after` with something to map, or Infinity. */
  nextTime(type: string | undefined, after: number): number {
    const all = type === undefined ? [...this.series.values()] : [this.series.get(type)];
    return Math.min(...all.map((series) => series?.nextTime(after) ?? Infinity));
  }

  /**
   * Fits the panes to the longest window. A pane is its slide, or a multiple that keeps panes few. Windows need not
   * line up with panes, so any mix of windows and slides costs the same. With `passing`, a large index keeps the panes
   * that it has, since they will expire.
   */
  fitPanes(window: number, slide: number, passing = false): void {
    const fitting = slide * 2 ** Math.ceil(Math.log2(window / MAX_PANES_PER_WINDOW / slide));
    const length = Math.max(fitting, slide <= window / 4 ? slide : 0);
    if (this.series.size > 0 && length <= 2 * this.paneLength && this.paneLength <= 2 * length) return;
    this.paneLength = length;
    const move = !passing || this.count <= QUICK_MOVE;
    for (const series of this.series.values()) {
      if (move) series.reshape(length);
      else series.ring.continueWith(length);
    }
  }

  expire(horizon: number): void {
    for (const [type, series] of this.series) {
      series.expire(horizon);
      this.lostUpTo = Math.max(this.lostUpTo, series.ring.lostUpTo);
      if (series.ring.count === 0 && series.held.size === 0) this.series.delete(type);
    }
    this.memory.trim();
  }

  clear(): void {
    for (const { ring } of this.series.values()) ring.clear();
    this.series.clear();
    this.generation++;
    this.lostUpTo = -Infinity;
  }

  /** After `clear`, the memory is kept a while for the next readings. This gives it up at once. */
  close(): void {
    this.clear();
    this.memory.trim(0);
  }

  private newSeries(): Series {
    return new Series(this.grid, this.paneLength, this.memory);
  }

  private typesWithin(start: number, end: number): string[] {
    const types = [...this.series.keys()];
    if (types.length === 1) return types;
    return types.filter((type) => this.nextTime(type, start) <= end || this.series.get(type)?.held.inForce(end).count);
  }
}
