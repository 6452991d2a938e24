import { EventEmitter } from "node:events";
import { MINUTE } from "../model/units.js";

const SPARE_BYTES = 4 << 20;
const SPARE_LIFE = 5 * MINUTE;
/** How much may be discarded before it is worth a collection. */
const GARBAGE_BYTES = 32 << 20;
/** More than the 64 MB of ordinary buffers at which V8 starts to collect. */
const BALLAST_BYTES = 96 << 20;

/** Says when much shared memory has been discarded. It is freed only once no thread that has read it is left. */
export const sharedGarbage = new EventEmitter<{ due: [] }>().setMaxListeners(0);
let garbageBytes = 0;

interface Spare {
  memory: SharedArrayBuffer;
  since: number;
}

/**
 * Lends shared memory and takes it back for reuse, as the paper's ring reuses its panes. Reuse matters here: the
 * garbage collector does not count shared memory, so it is in no hurry to free it.
 */
export class SharedMemory {
  /** The bytes that are lent out. */
  lent = 0;
  private spareBytes = 0;
  /** Oldest first, and again by size. */
  private readonly spare = new Set<Spare>();
  private readonly bySize = new Map<number, Spare[]>();

  take(least: number): SharedArrayBuffer {
    // Four sizes to an octave waste at most a fifth, and make a match likely.
    const step = 2 ** Math.max(6, Math.floor(Math.log2(least)) - 2);
    const size = Math.ceil(least / step) * step;
    this.lent += size;
    const reused = this.bySize.get(size)?.pop();
    if (reused) {
      this.spare.delete(reused);
      this.spareBytes -= size;
      return reused.memory;
    }
    // While much lies idle in sizes that nobody wants, the total does not grow.
    const enough = Math.max(this.spareBytes - size, SPARE_BYTES + this.lent / 4);
    this.discardWhile(() => this.spareBytes > enough);
    return new SharedArrayBuffer(size);
  }

  give(memory: SharedArrayBuffer): void {
    const size = memory.byteLength;
    const spare = { memory, since: performance.now() };
    this.lent -= size;
    this.spareBytes += size;
    this.spare.add(spare);
    if (!this.bySize.get(size)?.push(spare)) this.bySize.set(size, [spare]);
  }

  /** Discards what has not been wanted for so many milliseconds. */
  trim(idle = SPARE_LIFE): void {
    const now = performance.now();
    this.discardWhile(({ since }) => now - since >= idle);
  }

  private discardWhile(test: (oldest: Spare) => boolean): void {
    for (const spare of this.spare) {
      if (!test(spare)) break;
      const size = spare.memory.byteLength;
      this.spare.delete(spare);
      this.bySize.get(size)?.shift();
      this.spareBytes -= size;
      garbageBytes += size;
    }
    if (garbageBytes < GARBAGE_BYTES) return;
    garbageBytes = 0;
    sharedGarbage.emit("due");
    // A buffer that is never touched takes no memory, but the collector counts it, and runs.
    setImmediate(() => new ArrayBuffer(BALLAST_BYTES));
  }
}
