import { decodeBatch, encodeBatch } from "../formats/batch-codec.js";
import type { ReadingBatch } from "../model/reading.js";

const PAGE_BYTES = 1 << 16;

/** One message's readings, or the end of a replay. */
export interface Delivery {
  batches: readonly ReadingBatch[];
  more: boolean;
  /** Tells the sender which of its messages later rejects are from. */
  sender: string;
  complete?: true;
}

interface Page {
  bytes: Buffer;
  read: number;
  written: number;
}

/** Input that waits its turn, packed into pages: a message costs about a hundred bytes, and no object. */
export class WaitingRoom {
  bytes = 0;
  readings = 0;
  private pages: Page[] = [];

  get empty(): boolean {
    return this.pages.length === 0;
  }

  push({ batches, more, sender, complete }: Delivery): void {
    this.write(Buffer.from(JSON.stringify([batches.length, +more, sender, +(complete ?? 0)])));
    for (const batch of batches) {
      this.write(encodeBatch(batch));
      this.readings += batch.count;
    }
  }

  /** The oldest delivery. There must be one. */
  shift(): Delivery {
    const [count, more, sender, complete] = JSON.parse(this.read().toString()) as [number, number, string, number];
    const batches = Array.from({ length: count }, () => decodeBatch(this.read()));
    for (const batch of batches) this.readings -= batch.count;
    return { batches, more: more === 1, sender, ...(complete === 1 && { complete: true }) };
  }

  clear(): void {
    this.pages = [];
    this.bytes = this.readings = 0;
  }

  private write(item: Buffer): void {
    let page = this.pages.at(-1);
    if (!page || page.written + 4 + item.length > page.bytes.length) {
      page = { bytes: Buffer.allocUnsafeSlow(Math.max(PAGE_BYTES, 4 + item.length)), read: 0, written: 0 };
      this.pages.push(page);
      this.bytes += page.bytes.length;
    }
    page.written = page.bytes.writeUInt32LE(item.length, page.written);
    page.written += item.copy(page.bytes, page.written);
  }

  private read(): Buffer {
    const [page] = this.pages;
    const start = page.read + 4;
    page.read = start + page.bytes.readUInt32LE(page.read);
    if (page.read === page.written) {
      this.pages.shift();
      this.bytes -= page.bytes.length;
    }
    return page.bytes.subarray(start, page.read);
  }
}
