import type { Redis } from "ioredis";
import { encodeBatch } from "../formats/batch-codec.js";
import { keyOf } from "../index/sensor-codes.js";
import type { ReadingBatch } from "../model/reading.js";
import { READINGS } from "./keys.js";

/** An index takes an entry in one turn of its event loop. */
const ENTRY_READINGS = 4096;

type Columns = ReadingBatch & Record<"x" | "y" | "time" | "value", number[]> & { id: (string | number | undefined)[] };

/** Gathers the readings of many messages into few entries of the stream. */
export class StreamWriter {
  /** The readings that Redis has not yet confirmed. */
  backlog = 0;
  private entries: Columns[] = [];
  private readonly open = new Map<string, Columns>();
  private last?: Columns;

  constructor(private readonly redis: Redis) {}

  add(batch: ReadingBatch): void {
    for (let i = 0; i < batch.count;) {
      const entry = this.entryFor(batch);
      for (; i < batch.count && entry.count < ENTRY_READINGS; i++, entry.count++) {
        entry.x.push(batch.x[i]);
        entry.y.push(batch.y[i]);
        entry.time.push(batch.time[i]);
        entry.value.push(batch.value[i]);
        const id = batch.id?.[i];
        // As numbers, ids take less room, and the index need not parse them.
        entry.id.push(id === undefined ? id : keyOf(id));
      }
    }
    this.backlog += batch.count;
  }

  /** Resolves to the number of readings added since the last call, once they are all in Redis. */
  async flush(): Promise<number> {
    const { entries } = this;
    this.entries = [];
    this.open.clear();
    this.last = undefined;
    await Promise.all(entries.map((entry) => this.redis.xadd(READINGS, "*", "batch", encodeBatch(entry))));
    const count = entries.reduce((sum, entry) => sum + entry.count, 0);
    this.backlog -= count;
    return count;
  }

  private entryFor({ geographic, sensorType, hold }: ReadingBatch): Columns {
    let entry = this.last;
    const alike = entry?.geographic === geographic && entry.sensorType === sensorType && entry.hold === hold;
    if (entry && alike && entry.count < ENTRY_READINGS) return entry;
    const kind = `${geographic}/${hold}/${sensorType ?? ""}`;
    entry = this.open.get(kind);
    if (!entry || entry.count === ENTRY_READINGS) {
      entry = { count: 0, geographic, sensorType, hold, x: [], y: [], time: [], value: [], id: [] };
      this.open.set(kind, entry);
      this.entries.push(entry);
    }
    return (this.last = entry);
  }
}
