/** WGS84 degrees, or metres in the grid's CRS. */
export type Position = { lon: number; lat: number } | { x: number; y: number };

export type Reading = Position & {
  id?: string;
  sensorType?: string;
  /** Milliseconds since the Unix epoch; fractions count. */
  time: number;
  value: number;
};

/** Readings of one sensor type, as columns. This is the form in which readings travel to the index. */
export interface ReadingBatch {
  count: number;
  /** Whether `x` and `y` are longitude and latitude. */
  geographic: boolean;
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  time: ArrayLike<number>;
  value: ArrayLike<number>;
  /** A number names the same sensor as its decimal text. */
  id?: ArrayLike<string | number | undefined>;
  sensorType?: string;
  /** For how many milliseconds each value stays in force unless its sensor replaces it. */
  hold?: number;
  /** Where each reading stood in its file or message, for rejects, from 1. */
  row?: ArrayLike<number>;
}

/** Something that was offered as a reading and did not reach the map. */
export interface Reject {
  /** Stable, for programs: `too-old`, `bad-value`, … */
  code: string;
  /** A sentence that a person can act on. */
  reason: string;
  /** The whole reading, when it got far enough to be one. */
  reading?: Reading;
  /** Otherwise, the record or text that it came from. */
  source?: unknown;
  row?: number;
}

export function readingAt(batch: ReadingBatch, i: number): Reading {
  const id = batch.id?.[i];
  return {
    ...(id !== undefined && { id: String(id) }),
    ...(batch.sensorType ? { sensorType: batch.sensorType } : {}),
    time: batch.time[i],
    ...(batch.geographic ? { lon: batch.x[i], lat: batch.y[i] } : { x: batch.x[i], y: batch.y[i] }),
    value: batch.value[i],
  };
}

type GrowingBatch = ReadingBatch & Record<"x" | "y" | "time" | "value" | "row", number[]> & { id?: Reading["id"][] };

/** Sorts single readings into batches. */
export class BatchBuilder {
  private readonly byKind = new Map<string, GrowingBatch>();
  private last?: GrowingBatch;

  constructor(private readonly hold?: number) {}

  add(reading: Reading, row: number): void {
    const geographic = "lon" in reading;
    const { id, sensorType } = reading;
    let batch = this.last;
    if (batch?.geographic !== geographic || batch.sensorType !== sensorType) {
      batch = this.last = this.batchFor(geographic, sensorType);
    }
    batch.x.push(geographic ? reading.lon : reading.x);
    batch.y.push(geographic ? reading.lat : reading.y);
    batch.time.push(reading.time);
    batch.value.push(reading.value);
    if (id !== undefined) batch.id ??= new Array<undefined>(batch.count).fill(undefined);
    batch.id?.push(id);
    batch.row.push(row);
    batch.count++;
  }

  /** Hands over what was added and starts anew. */
  take(): ReadingBatch[] {
    const batches = [...this.byKind.values()];
    this.byKind.clear();
    this.last = undefined;
    return batches;
  }

  private batchFor(geographic: boolean, sensorType: string | undefined): GrowingBatch {
    const kind = (geographic ? "°" : "m") + (sensorType ?? "");
    let batch = this.byKind.get(kind);
    if (!batch) {
      const { hold } = this;
      batch = { count: 0, geographic, sensorType, hold, x: [], y: [], time: [], value: [], id: undefined, row: [] };
      this.byKind.set(kind, batch);
    }
    return batch;
  }
}

export function toBatches(readings: readonly Reading[], hold?: number): ReadingBatch[] {
  const builder = new BatchBuilder(hold);
  readings.forEach((reading, at) => builder.add(reading, at + 1));
  return builder.take();
}
