import type { GridPaneIndex } from "../index/grid-pane-index.js";
import { HOUR, MINUTE, SECOND } from "../model/units.js";
import { type WindowSettings, windowSettings } from "../settings/query.js";
import { Cadences } from "./clock/cadences.js";
import { ContinuousQuery, type WindowTask } from "./continuous-query.js";

/** How long a query outlasts its task: for a deploy, and, if its window is the longest, for undoing an edit. */
const DEPLOY_GRACE = 15 * SECOND;
const EDIT_GRACE = 10 * MINUTE;
const MAX_PARKED = 256;
/** How long the live clock keeps readings before any query has said, unless the sensors need longer. */
const FIRST_RETENTION = HOUR;
/** Up to this size, an index can afford to keep each query's last window whole. */
const SMALL_INDEX = 4 << 20;

/**
 * The continuous queries of one index. One that loses its task is parked: it goes on closing windows and keeping
 * readings, and the next task that asks for the same windows takes it over. So a deploy loses neither.
 */
export class Queries {
  readonly cadences = new Cadences();
  active: ContinuousQuery[] = [];
  all: ContinuousQuery[] = [];
  private unwatchedRetention = FIRST_RETENTION;
  /** With the uptime at which their grace began. */
  private readonly parked = new Map<ContinuousQuery, number>();

  constructor(
    private readonly index: GridPaneIndex,
    private readonly live: boolean,
    private readonly uptime: () => number,
    private readonly afterWindow: () => void,
    private readonly keep?: number,
  ) {}

  get longest(): number {
    return Math.max(0, ...this.all.map(({ window }) => window));
  }

  /** Whether a window follows the sensors, or one may yet. */
  get automatic(): boolean {
    const askable = this.all.length === 0 || this.keep !== undefined;
    return askable || this.all.some(({ settings }) => settings.window === undefined);
  }

  /** A new query begins with the first window that is open at `time`. */
  watch(settings: WindowSettings, task: WindowTask, time: number): ContinuousQuery {
    const key = JSON.stringify(windowsOf(settings));
    const same = [...this.parked.keys()].find((query) => JSON.stringify(query.settings) === key);
    const query = same ?? this.create(settings, time);
    // The path of a mask may be the same, and its file not.
    query.settings = windowsOf(settings);
    this.parked.delete(query);
    // The flows may have been stopped for long, and the other tasks are only now starting.
    if (this.active.length === 0) for (const other of this.parked.keys()) this.parked.set(other, this.uptime());
    this.active = [...this.active, query];
    query.assign(task);
    return query;
  }

  /** A query that is known from before, and waits for its task. */
  expect(settings: WindowSettings, time: number): void {
    this.park(this.create(settings, time));
  }

  park(query: ContinuousQuery): void {
    if (!this.all.includes(query)) return;
    query.assign(undefined);
    this.active = this.active.filter((other) => other !== query);
    this.parked.set(query, this.uptime());
    if (this.parked.size > MAX_PARKED)
      this.drop([...this.parked.keys()].reduce((a, b) => (b.window < a.window ? b : a)));
  }

  drop(query: ContinuousQuery): void {
    query.assign(undefined);
    query.clear();
    this.parked.delete(query);
    this.active = this.active.filter((other) => other !== query);
    this.all = this.all.filter((other) => other !== query);
  }

  /** Drops the parked queries whose time is up, or all of them. */
  dropParked(all = false): void {
    if (this.parked.size === 0 || (this.active.length === 0 && !all)) return;
    const longest = Math.max(...this.active.map(({ window }) => window));
    for (const [query, since] of this.parked) {
      const grace = this.live && query.window > longest ? EDIT_GRACE : DEPLOY_GRACE;
      if (all || this.uptime() - since >= grace) this.drop(query);
    }
  }

  /** Lets the windows follow the sensors, and the panes follow the windows. Returns the shortest window. */
  fit(time: number): number {
    for (const query of this.all) query.resize(this.cadences.windowFor(query.settings, time));
    if (this.all.length === 0) this.unwatchedRetention = Math.max(FIRST_RETENTION, this.cadences.windowFor({}, time));
    const [longest, ...others] = this.deciding.toSorted((a, b) => b.window - a.window);
    const kept = Math.max(this.retention, longest?.window ?? 0);
    if (kept < Infinity) this.index.fitPanes(kept, longest?.slide ?? kept, this.live);
    return (others.at(-1) ?? longest)?.window ?? Infinity;
  }

  /** No window that is open, or that could be requested now, reaches back to this time. */
  oldestOpen(time: number): number {
    let oldest = time - this.retention;
    for (const query of this.deciding) oldest = Math.min(oldest, Math.min(query.nextEnd, time) - query.window);
    return oldest;
  }

  /** No query has a use for readings up to this time. */
  horizon(time: number): number {
    let horizon = this.oldestOpen(time);
    for (const { window, slide, lastEnd, horizon: own } of this.all) {
      const keepsLast = this.live && (slide <= window / 4 || (slide <= window && this.index.bytes < SMALL_INDEX));
      horizon = Math.min(horizon, own, (keepsLast ? lastEnd : time) - window);
    }
    return horizon;
  }

  async drained(): Promise<void> {
    await Promise.all(this.active.map((query) => query.drained()));
  }

  /** For how long readings are kept, whatever the queries need. */
  private get retention(): number {
    if (this.all.length > 0) return this.keep ?? 0;
    return this.live ? (this.keep ?? this.unwatchedRetention) : Infinity;
  }

  private get deciding(): ContinuousQuery[] {
    return this.active.length > 0 ? this.active : this.all;
  }

  private create(settings: WindowSettings, time: number): ContinuousQuery {
    const query = new ContinuousQuery(this.index, windowsOf(settings), this.live, this.afterWindow);
    query.startAt(time);
    this.all = [...this.all, query];
    return query;
  }
}

/** The settings that say which windows a query has, without those that say what is made of them. */
function windowsOf(settings: WindowSettings): WindowSettings {
  const names = Object.keys(windowSettings) as (keyof WindowSettings)[];
  return Object.fromEntries(names.map((name) => [name, settings[name]])) as WindowSettings;
}
