import { decodeBatch } from "../formats/batch-codec.js";
import { pacer } from "../formats/pacer.js";
import { messageOf } from "../model/errors.js";
import type { ReadingBatch, Reject } from "../model/reading.js";
import type { Connection } from "./connection.js";
import { READINGS } from "./keys.js";

/** A few megabytes at most. */
const PAGE_ENTRIES = 32;
const STREAM_START = "0-0";

type Entry = [id: Buffer, fields: Buffer[]];

export interface StreamSink {
  /** The next entry waits for a promise returned here. */
  take(batch: ReadingBatch, id: string): unknown;
  reject(reject: Reject): void;
}

/** Reads the stream in order, a few milliseconds at a time. Each index reads all of it, so there is no consumer group. */
export class StreamReader {
  /** By how many milliseconds the last entry taken was old, if more were waiting; otherwise 0. */
  lag = 0;

  /** It goes on after the entry whose id is `cursor`. The connection must be the reader's alone, since reads block it. */
  constructor(
    private readonly connection: Connection,
    private readonly sink: StreamSink,
    private cursor = STREAM_START,
  ) {}

  /** Takes the entries up to the stream's end. If there are none, it waits for some for `wait` milliseconds. */
  async read(wait = 1): Promise<void> {
    const pace = pacer();
    let next: Promise<Entry[]> | undefined = this.page(this.cursor, wait);
    while (next) {
      const entries: Entry[] = await next;
      // The next page travels while this one is taken.
      next = entries.length === PAGE_ENTRIES ? this.page(String(entries[PAGE_ENTRIES - 1][0]), 1) : undefined;
      next?.catch(() => {});
      for (const entry of entries) {
        if (this.connection.closed) return;
        await this.take(entry);
        await pace();
      }
      this.lag = next ? Date.now() - parseInt(this.cursor) : 0;
    }
  }

  private async page(after: string, wait: number): Promise<Entry[]> {
    const { redis } = this.connection;
    const reply = await redis.xreadBuffer("COUNT", PAGE_ENTRIES, "BLOCK", wait, "STREAMS", READINGS, after);
    return reply?.[0][1] ?? [];
  }

  private take([id, [, bytes]]: Entry): unknown {
    this.cursor = String(id);
    let batch: ReadingBatch;
    try {
      batch = decodeBatch(bytes);
    } catch (error) {
      return this.sink.reject({ code: "bad-entry", reason: `The entry ${id} of ${READINGS} is ${messageOf(error)}.` });
    }
    return this.sink.take(batch, this.cursor);
  }
}
