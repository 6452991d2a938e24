import { setImmediate, setTimeout } from "node:timers/promises";
import type { Reading } from "../model/reading.js";
import { SECOND } from "../model/units.js";
import type { Simulator } from "./simulator.js";

const TICK = 100;
/** About how many readings are made before the event loop gets a turn. */
const SLICE = 500;
/** A live feed that is further behind than this, from overload or a sleeping machine, skips to the present. */
const MAX_LAG = 10 * SECOND;

export interface FeedOptions {
  /** The most readings in a payload. With 1, a payload is a reading and not an array. */
  batch: number;
  /** The time after which there are no more readings. */
  until: number;
  /** The wall clock, which no reading runs ahead of. Without it, readings come as fast as they are taken. */
  now?: () => number;
  signal?: AbortSignal;
}

/** A simulator's readings as message payloads, a few at a time. */
export class Feed {
  sent = 0;
  skipped = 0;

  constructor(
    private readonly simulator: Simulator,
    private readonly options: FeedOptions,
  ) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Reading[] | Reading[][]> {
    const { simulator } = this;
    const { batch, until, now, signal } = this.options;
    const slice = batch * Math.ceil(SLICE / batch);
    while (simulator.nextTime <= until && !signal?.aborted) {
      const present = Math.min(until, now?.() ?? until);
      if (now && present - simulator.nextTime > MAX_LAG) this.skipped += simulator.skipTo(present);
      const readings = simulator.read(present, slice);
      this.sent += readings.length;
      if (readings.length > 0) yield batch === 1 ? readings : arraysOf(readings, batch);
      await (now && readings.length < slice ? setTimeout(TICK) : setImmediate());
    }
  }
}

function arraysOf(readings: Reading[], size: number): Reading[][] {
  return Array.from({ length: Math.ceil(readings.length / size) }, (_, i) => readings.slice(i * size, (i + 1) * size));
}
