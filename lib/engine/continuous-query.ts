import { setImmediate } from "node:timers/promises";
import type { GridPaneIndex } from "../index/grid-pane-index.js";
import { MINUTE } from "../model/units.js";
import type { WindowSettings } from "../settings/query.js";
import { SHORTEST_AUTOMATIC_WINDOW } from "./cadence.js";
import { checkCentre, type PinnedWindow, pinWindow } from "./window.js";

/** What a query does with its windows. It gets one at a time, in order. */
export interface WindowTask {
  run(window: PinnedWindow): Promise<void>;
  /** A window could not be evaluated. The query goes on with the next. */
  fail(error: unknown): void;
}

interface Waiting {
  window?: PinnedWindow;
  error?: unknown;
  onRequest?: boolean;
}

/** One sliding window over the index: which of its windows have closed, and which are still to be evaluated. */
export class ContinuousQuery {
  /** Its length in milliseconds, as set or as the sensors need it now. */
  window: number;
  readonly slide: number;
  /** How many windows were left out because the query had fallen behind the live clock. */
  skipped = 0;

  /** Window `n` ends at `n × slide`. Those up to `closed` have closed, and those up to `taken` have left the index. */
  private closed = -Infinity;
  private taken = -Infinity;
  private waiting: Waiting[] = [];
  private working?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly index: GridPaneIndex,
    readonly settings: WindowSettings,
    private readonly task: WindowTask,
    private readonly live: boolean,
    private readonly afterWindow: () => void,
  ) {
    this.window = settings.window ?? SHORTEST_AUTOMATIC_WINDOW;
    this.slide = settings.slide ?? Math.min(MINUTE, this.window);
    if (settings.window !== undefined) checkCentre(settings, settings.window);
  }

  /** The end of the first window that is still open. */
  get nextEnd(): number {
    return (this.closed + 1) * this.slide;
  }

  /** The query has no more use for readings up to this time. */
  get horizon(): number {
    return (this.taken + 1) * this.slide - this.window;
  }

  /** Whether windows have closed that are yet to be taken from the index. */
  get behind(): boolean {
    return this.taken < this.closed;
  }

  /** Begins with the first window that is open at `time`. */
  startAt(time: number): void {
    this.closed = this.taken = this.lastClosedAt(time);
  }

  closesBy(time: number): boolean {
    return this.lastClosedAt(time) > this.closed;
  }

  /** Closes the windows that end before `time`. */
  advance(time: number): void {
    const last = this.lastClosedAt(time);
    if (last > this.closed) {
      this.closed = last;
      if (this.live) this.skipToNewest();
      this.wake();
    } else if (this.live) this.startAt(time);
  }

  /** Evaluates a window that ends at any time, out of turn. Requests that come together count once. */
  request(end: number): void {
    this.discard((waiting) => waiting.onRequest === true);
    this.waiting.push({ ...this.pin(end), onRequest: true });
    this.wake();
  }

  /** Takes the closed windows from the index now, because its readings or the window's length are about to change. */
  pinClosed(): void {
    for (let next = this.takeClosed(); next; next = this.takeClosed()) this.waiting.push(next);
  }

  /** Resolves when every closed window has been evaluated. */
  async drained(): Promise<void> {
    while (this.working) await this.working;
  }

  /** Forgets the windows that wait. */
  clear(): void {
    this.discard(() => true);
    this.taken = this.closed;
  }

  stop(): void {
    this.stopped = true;
    this.clear();
  }

  private lastClosedAt(time: number): number {
    // In a replay, more readings may come with the very time that has been reached.
    return this.live ? Math.floor(time / this.slide) : Math.ceil(time / this.slide) - 1;
  }

  private skipToNewest(): void {
    this.skipped += this.discard((waiting) => !waiting.onRequest) + this.closed - this.taken - 1;
    this.taken = this.closed;
    this.waiting.push(this.pin(this.closed * this.slide));
  }

  /** The next closed window that holds a reading. Empty ones are jumped over. */
  private takeClosed(): Waiting | undefined {
    while (this.behind) {
      const time = this.index.nextTime(this.settings.sensorType, this.horizon);
      const first = Math.max(this.taken + 1, Math.ceil(time / this.slide));
      if (time === Infinity || first > this.closed) break;
      const inGap = time <= first * this.slide - this.window;
      this.taken = inGap ? first - 1 : first;
      if (!inGap) return this.pin(first * this.slide);
    }
    this.taken = this.closed;
    return undefined;
  }

  private pin(end: number): Waiting {
    try {
      const window = pinWindow(this.index, this.settings, { start: end - this.window, end });
      return { window: this.live ? { ...window, refresh: this.slide } : window };
    } catch (error) {
      return { error };
    }
  }

  private discard(test: (waiting: Waiting) => boolean): number {
    const dropped = this.waiting.filter(test);
    for (const { window } of dropped) window?.release();
    this.waiting = this.waiting.filter((waiting) => !test(waiting));
    return dropped.length;
  }

  private wake(): void {
    this.working ??= this.work();
  }

  private async work(): Promise<void> {
    for (;;) {
      // Lets other messages through between windows, and gathers the requests that clones pass on.
      await setImmediate();
      const next = this.stopped ? undefined : (this.waiting.shift() ?? this.takeClosed());
      if (!next) break;
      try {
        if (!next.window) throw next.error;
        await this.task.run(next.window);
      } catch (error) {
        if (!this.stopped) this.task.fail(error);
      } finally {
        next.window?.release();
      }
      this.afterWindow();
    }
    this.working = undefined;
  }
}
