import { latestOf } from "../../model/batch-times.js";
import type { ReadingBatch } from "../../model/reading.js";
import { encodeBatch } from "../batch-codec.js";
import { frame } from "./records.js";

/** So many readings are restored within a few milliseconds. */
const RECORD_READINGS = 4096;
/** A batch of this size is worth a record of its own. */
const LARGE_BATCH = 256;

export interface PendingRecord {
  kind: "readings" | "held";
  bytes: Buffer;
  /** Until when some of its readings are of use. */
  until: number;
}

type Gathered = ReadingBatch & Record<"x" | "y" | "time" | "value", number[]> & { id: (string | number | undefined)[] };

/** Makes records of a good size: large batches are cut up, and small ones are gathered. */
export class RecordMaker {
  private readonly gathered = new Map<string, Gathered>();
  private latest?: Gathered;

  constructor(private readonly onRecord: (record: PendingRecord) => void) {}

  /** The batch is copied. */
  add(batch: ReadingBatch): void {
    if (batch.count < LARGE_BATCH) return this.gather(batch);
    for (let from = 0; from < batch.count; from += RECORD_READINGS) {
      const to = Math.min(batch.count, from + RECORD_READINGS);
      const [x, y, time, value] = [batch.x, batch.y, batch.time, batch.value].map((column) => cut(column, from, to));
      this.emit({ ...batch, count: to - from, x, y, time, value, id: batch.id && cut(batch.id, from, to) });
    }
  }

  /** Makes records of what has been gathered. */
  finish(): void {
    for (const batch of this.gathered.values()) this.emit(batch);
    this.gathered.clear();
    this.latest = undefined;
  }

  private gather(batch: ReadingBatch): void {
    const into = this.gatheredLike(batch);
    for (let i = 0; i < batch.count; i++) {
      into.x.push(batch.x[i]);
      into.y.push(batch.y[i]);
      into.time.push(batch.time[i]);
      into.value.push(batch.value[i]);
      into.id.push(batch.id?.[i]);
    }
    into.count += batch.count;
    if (into.count > RECORD_READINGS - LARGE_BATCH) this.finish();
  }

  private gatheredLike({ geographic, sensorType, hold }: ReadingBatch): Gathered {
    const { latest } = this;
    if (latest?.geographic === geographic && latest.sensorType === sensorType && latest.hold === hold) return latest;
    const key = `${geographic}/${hold}/${sensorType ?? ""}`;
    const empty = { count: 0, geographic, sensorType, hold, x: [], y: [], time: [], value: [], id: [] };
    this.latest = this.gathered.get(key) ?? empty;
    this.gathered.set(key, this.latest);
    return this.latest;
  }

  private emit(batch: ReadingBatch): void {
    const kind = batch.hold ? "held" : "readings";
    this.onRecord({ kind, bytes: frame(encodeBatch(batch)), until: usefulUntil(batch) });
  }
}

export function usefulUntil(batch: ReadingBatch): number {
  return latestOf(batch) + (batch.hold ?? 0);
}

function cut<T>(column: ArrayLike<T>, from: number, to: number): ArrayLike<T> {
  if (column instanceof Float64Array) return column.subarray(from, to) as ArrayLike<unknown> as ArrayLike<T>;
  return Array.prototype.slice.call(column, from, to);
}
