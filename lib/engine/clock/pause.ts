import { EventEmitter } from "node:events";
import { InputError } from "../../model/errors.js";
import { SECOND } from "../../model/units.js";
import type { ContinuousQuery } from "../continuous-query.js";

/** How long someone who asks for a window waits for a pause to end. */
const PATIENCE = 10 * SECOND;

/** A time in which a live index is known to lack readings. Windows pass unevaluated, and readings expire as ever. */
export class Pause extends EventEmitter<{ end: [] }> {
  /** The queries that are owed their newest window, and those that were asked for one out of turn. */
  readonly missed = new Set<ContinuousQuery>();
  readonly requested = new Set<ContinuousQuery>();

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  pass(query: ContinuousQuery, time: number): void {
    if (!query.closesBy(time)) return;
    query.startAt(time);
    this.missed.add(query);
  }

  /** Throws an InputError if the pause lasts. */
  async over(): Promise<void> {
    await EventEmitter.once(this, "end", { signal: AbortSignal.timeout(PATIENCE) }).catch(() => {
      throw new InputError("the index is waiting for its stream of readings; ask again when it is back");
    });
  }
}
