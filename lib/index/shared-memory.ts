const MAX_SPARE_BYTES = 8 << 20;

/**
 * Lends shared memory and takes it back for reuse, as the paper's ring reuses its panes. Reuse matters here: the
 * garbage collector does not count shared memory, so it is in no hurry to free it.
 */
export class SharedMemory {
  /** The bytes that are lent out. */
  lent = 0;
  private spareBytes = 0;
  private readonly spare = new Map<number, SharedArrayBuffer[]>();

  take(least: number): SharedArrayBuffer {
    // Four sizes to an octave waste at most a fifth, and make a match likely.
    const step = 2 ** Math.max(6, Math.floor(Math.log2(least)) - 2);
    const size = Math.ceil(least / step) * step;
    const reused = this.spare.get(size)?.pop();
    if (reused) this.spareBytes -= size;
    this.lent += size;
    return reused ?? new SharedArrayBuffer(size);
  }

  give(memory: SharedArrayBuffer): void {
    const size = memory.byteLength;
    this.lent -= size;
    if (this.spareBytes + size > MAX_SPARE_BYTES + this.lent / 4) return;
    this.spareBytes += size;
    const same = this.spare.get(size);
    if (same) same.push(memory);
    else this.spare.set(size, [memory]);
  }
}
