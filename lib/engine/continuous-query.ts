import { setImmediate } from "node:timers/promises";
import type { GridPaneIndex } from "../index/grid-pane-index.js";
import { SettingError } from "../model/errors.js";
import { formatDuration, MINUTE } from "../model/units.js";
import type { WindowSettings } from "../settings/query.js";
import { SHORTEST_AUTOMATIC_WINDOW } from "./clock/cadence.js";
import type { QueryHealth } from "./health.js";
import { JUMP } from "./clock/wall-clock.js";
import { checkCentre, type PinnedWindow, pinWindow } from "./window.js";

const MAX_SLIDES_PER_WINDOW = 10_000_000;
/** The most windows that may wait with their readings pinned. */
const MAX_PINNED = 20_000;

/** What a query does with its windows. It gets one at a time, in order. */
export interface WindowTask {
  run(window: PinnedWindow): Promise<void>;
  /** A window could not be evaluated. The query goes on with the next. */
  fail(error: unknown): void;
}

interface Waiting {
  end: number;
  cause: "clock" | "request" | "comeback";
  window?: PinnedWindow;
  error?: unknown;
}

/** One sliding window over the index: which of its windows have closed, and which are still to be evaluated. */
export class ContinuousQuery {
  /** Its length in milliseconds, as set or as the sensors need it now. */
  window: number;
  readonly slide: number;
  /** How many windows were left out because the query had fallen behind the live clock. */
  skipped = 0;

  private done = 0;
  private frameTime?: number;
  /** Without a task, as during a deploy, windows close and wait. */
  private task?: WindowTask;
  /** Window `n` ends at `n × slide`. Those up to `closed` have closed, and those up to `taken` have left the index. */
  private closed = -Infinity;
  private taken = -Infinity;
  /** The lengths that closed windows had before the length changed. */
  private earlier: { upTo: number; window: number }[] = [];
  private waiting: Waiting[] = [];
  private current?: Waiting & { task: WindowTask };
  private working?: Promise<void>;

  constructor(
    private readonly index: GridPaneIndex,
    public settings: WindowSettings,
    private readonly live: boolean,
    private readonly afterWindow: () => void,
  ) {
    this.window = settings.window ?? SHORTEST_AUTOMATIC_WINDOW;
    this.slide = settings.slide ?? Math.min(MINUTE, this.window);
    if (settings.window !== undefined) checkCentre(settings, settings.window);
    if (this.window / (settings.slide ?? Infinity) > MAX_SLIDES_PER_WINDOW) {
      const pair = `${formatDuration(this.slide)} on a window of ${formatDuration(this.window)}`;
      throw new SettingError("slide", `${pair} is over the limit of 10,000,000 slides to a window`);
    }
  }

  /** The end of the newest window that has closed. */
  get lastEnd(): number {
    return this.closed * this.slide;
  }

  /** The end of the first window that is still open. */
  get nextEnd(): number {
    return (this.closed + 1) * this.slide;
  }

  /** The end of the first window that has not been evaluated. */
  get dueEnd(): number {
    const inTurn = [this.current, this.waiting[0]].find((waiting) => waiting?.cause === "clock");
    return Math.min(inTurn?.end ?? Infinity, (this.taken + 1) * this.slide);
  }

  /** The query has no more use for readings up to this time. */
  get horizon(): number {
    const end = this.live ? this.nextEnd : this.dueEnd;
    return end - this.earlier.reduce((longest, { window }) => Math.max(longest, window), this.window);
  }

  /** Whether windows have closed that are yet to be taken from the index. */
  get behind(): boolean {
    return this.taken < this.closed;
  }

  /** At most so many closed windows are still to be evaluated. */
  get backlog(): number {
    return this.waiting.length + (this.behind ? this.closed - this.taken : 0);
  }

  get health(): QueryHealth {
    const { window, slide, done, skipped, frameTime } = this;
    return { sensorType: this.settings.sensorType, window, slide, done, skipped, frameTime };
  }

  /** Hands the windows to a task, or to none. A window that the last task had not finished is evaluated again. */
  assign(task?: WindowTask): void {
    this.task = task;
    this.done = this.skipped = 0;
    if (task) this.wake();
  }

  /** Begins with the first window that is open at `time`. */
  startAt(time: number): void {
    this.closed = this.taken = this.lastClosedAt(time);
    this.earlier = [];
  }

  resize(window: number): void {
    if (window === this.window) return;
    const noted = this.earlier.at(-1)?.upTo === this.closed;
    if (this.behind && !noted) this.earlier.push({ upTo: this.closed, window: this.window });
    this.window = window;
  }

  closesBy(time: number): boolean {
    return this.lastClosedAt(time) > this.closed;
  }

  /** Closes the windows that end before `time`. Those passed in a `leap` do not count as skipped. */
  advance(time: number, leap = false): void {
    if (this.closesBy(time)) {
      this.closed = this.lastClosedAt(time);
      if (this.live) this.skipToNewest(leap);
      this.wake();
    } else if (this.live && time < this.lastEnd - JUMP) this.startAt(time);
  }

  /** Evaluates a window that ends at any time, out of turn. Requests that come together count once. */
  request(end: number): void {
    this.discard(({ cause }) => cause === "request");
    this.waiting.push(this.pin(end, "request"));
    this.wake();
  }

  /** Evaluates the newest live window again, for those who have lost it; if it has expired, the one that ends `now`. */
  comeBack(now: number): void {
    const { current, window } = this;
    const underWay = current && (current.cause === "comeback" || current.task !== this.task);
    if (!this.live || underWay || this.waiting.length > 0) return;
    const kept = this.slide <= window / 4 || this.lastEnd - window >= this.index.lostUpTo;
    const again = this.pin(kept ? this.lastEnd : now, "comeback");
    if (!again.window?.readings) return again.window?.release();
    this.waiting.push(again);
    this.wake();
  }

  /** Takes the closed windows from the index now, because its readings are about to change. False if too many. */
  pinClosed(): boolean {
    while (this.behind && this.waiting.length < MAX_PINNED) {
      const next = this.takeClosed();
      if (next) this.waiting.push(next);
    }
    return !this.behind;
  }

  /** Resolves when every closed window has been evaluated. */
  async drained(): Promise<void> {
    while (this.working) await this.working;
  }

  /** Forgets the windows that wait. */
  clear(): void {
    this.discard(() => true);
    this.current = undefined;
    this.taken = this.closed;
    this.earlier = [];
  }

  private lastClosedAt(time: number): number {
    // In a replay, more readings may come with the very time that has been reached.
    return this.live ? Math.floor(time / this.slide) : Math.ceil(time / this.slide) - 1;
  }

  private skipToNewest(leap: boolean): void {
    this.discard(({ cause }) => cause === "comeback");
    this.skipped += this.discard(({ cause }) => cause === "clock") + (leap ? 0 : this.closed - this.taken - 1);
    this.taken = this.closed;
    this.waiting.push(this.pin(this.lastEnd, "clock"));
  }

  /** The next closed window that holds a reading. Empty ones are jumped over. */
  private takeClosed(): Waiting | undefined {
    while (this.behind) {
      const { upTo, window } = this.earlier[0] ?? { upTo: this.closed, window: this.window };
      const time = this.index.nextTime(this.settings.sensorType, (this.taken + 1) * this.slide - window);
      const first = Math.max(this.taken + 1, Math.ceil(time / this.slide));
      const none = time === Infinity || first > upTo;
      const inGap = time <= first * this.slide - window;
      this.taken = none ? upTo : inGap ? first - 1 : first;
      if (this.taken === upTo) this.earlier.shift();
      if (!none && !inGap) return this.pin(first * this.slide, "clock", window);
    }
    return undefined;
  }

  private pin(end: number, cause: Waiting["cause"], length = this.window): Waiting {
    try {
      const window = pinWindow(this.index, this.settings, { start: end - length, end });
      return { end, cause, window: this.live ? { ...window, refresh: this.slide } : window };
    } catch (error) {
      return { end, cause, error };
    }
  }

  private discard(test: (waiting: Waiting) => boolean): number {
    const dropped = this.waiting.filter(test);
    for (const { window } of dropped) window?.release();
    this.waiting = this.waiting.filter((waiting) => !test(waiting));
    return dropped.length;
  }

  private wake(): void {
    if (this.task) this.working ??= this.work();
  }

  private async work(): Promise<void> {
    for (;;) {
      // Lets other messages through between windows, and gathers the requests that clones pass on.
      await setImmediate();
      const { task } = this;
      const next = task && (this.waiting.shift() ?? this.takeClosed());
      if (!next) break;
      this.current = { ...next, task };
      await this.evaluate(next, task);
      const unfinished = this.current && this.task !== task && !(this.live && this.waiting.length > 0);
      this.current = undefined;
      if (unfinished) this.waiting.unshift(next);
      else next.window?.release();
      this.afterWindow();
    }
    this.working = undefined;
  }

  private async evaluate({ window, error }: Waiting, task: WindowTask): Promise<void> {
    const began = performance.now();
    try {
      if (!window) throw error;
      await task.run(window);
      if (this.task !== task) return;
      this.frameTime = performance.now() - began;
      this.done++;
    } catch (failure) {
      if (this.task === task) task.fail(failure);
    }
  }
}
