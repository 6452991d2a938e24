import type { GridPaneIndex } from "../../index/grid-pane-index.js";
import type { ReadingBatch } from "../../model/reading.js";
import type { WindowSettings } from "../../settings/query.js";
import type { CadenceStates } from "./cadences.js";
import type { Admission } from "../intake.js";
import type { Queries } from "../queries.js";
import type { ReplayClock } from "./replay-clock.js";

/** What an engine knows besides its readings, for another to go on from. On the live clock it is fit for JSON. */
export interface EngineState {
  /** On the replay clock, with the end of the first window that has not been evaluated. */
  queries: { settings: WindowSettings; dueEnd?: number }[];
  cadences: CadenceStates;
  replay?: ReplayClock;
}

/** What a timekeeper works with. */
export interface Works {
  index: GridPaneIndex;
  queries: Queries;
  lateness: number;
  /** Closes the windows that end before a time. */
  advance(time: number, leap?: boolean): void;
  /** Drops the readings that no query needs. */
  expire(): void;
}

/** All in which the live clock and the replay clock differ. */
export interface Timekeeper {
  /** The present. It is −Infinity before a replay has begun. */
  readonly time: number;
  /** The end of a window that is asked for without one. Throws an InputError if there is no time yet. */
  readonly latest: number;
  /** A new query begins with the first window that is open at this time. */
  readonly opening: number;
  /** How far the clock may be ahead. Readings are kept that much longer. */
  readonly doubt: number;

  /** Lets the windows follow the sensors. */
  fit(): void;
  /** The times that a batch may have. Windows that closed before it came are shielded from it. */
  admit(batch: ReadingBatch, arrival?: number): Admission;
  /** Whether shielding them would be costly just now. */
  congested(batches: readonly ReadingBatch[]): boolean;
  /** A message or a sequence has ended. */
  settle(): void;
  /** The input has ended. */
  complete(): void;
  /** Closes the windows that are due. */
  tick(): void;
  /** Forgets every reading. */
  reset(): void;

  /** No window closes between these two. */
  stop(): void;
  start(): void;
  /** Is told of readings from before, which do not move the clock. */
  restored(batch: ReadingBatch): void;
  state(): EngineState;
  inherit(state: EngineState): void;
}
