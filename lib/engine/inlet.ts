import { setImmediate } from "node:timers/promises";
import { pacer } from "../formats/pacer.js";
import { readingAt, type ReadingBatch, type Reject } from "../model/reading.js";
import type { Refusal } from "./intake.js";
import { type Delivery, WaitingRoom } from "./waiting-room.js";

/** The engine, as its inlet sees it. */
export interface Gate {
  /** Whether readings had better wait, because many windows that must not see them are still to be evaluated. */
  congested(batches: readonly ReadingBatch[]): boolean;
  /** Resolves when they have been. */
  cleared(): Promise<void>;
  /** Why no more can wait, if so many bytes already do. */
  full(waitingBytes: number): Refusal | undefined;
  take(delivery: Delivery): Reject[];
  /** Reports the rejects of a delivery that had waited. */
  refused(sender: string, rejects: Reject[]): void;
}

/** The way in for senders that cannot wait, such as Node-RED's core nodes. Their input waits here instead, in order. */
export class Inlet {
  private readonly room = new WaitingRoom();
  /** It has left the room, but has not been taken. */
  private head?: Delivery;
  private gate?: Gate;
  private draining?: Promise<void>;

  get bytes(): number {
    return this.room.bytes;
  }

  get readings(): number {
    return (this.head?.batches ?? []).reduce((sum, { count }) => sum + count, this.room.readings);
  }

  private get empty(): boolean {
    return !this.head && this.room.empty;
  }

  /** Without a gate, as during a deploy, everything waits. */
  connect(gate?: Gate): void {
    this.gate = gate;
    this.wake();
  }

  /** Returns the rejects that are known at once. */
  offer(delivery: Delivery): Reject[] {
    const { gate } = this;
    if (gate && this.empty && !gate.congested(delivery.batches)) return gate.take(delivery);
    const full = gate?.full(this.bytes);
    if (!full || delivery.complete) this.room.push(delivery);
    this.wake();
    if (!full) return [];
    return delivery.batches.flatMap((batch) =>
      Array.from({ length: batch.count }, (_, i) => ({
        ...full,
        reading: readingAt(batch, i),
        row: batch.row?.[i] ?? i + 1,
      })),
    );
  }

  /** Resolves when nothing waits, or nothing more can be taken. */
  async drained(): Promise<void> {
    while (this.draining) await this.draining;
  }

  clear(): void {
    this.head = undefined;
    this.room.clear();
  }

  private wake(): void {
    if (this.gate && !this.empty) this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    // After a deploy, the queries start later than the index.
    await setImmediate();
    const pace = pacer();
    for (; this.gate && !this.empty; await pace()) {
      const { gate } = this;
      const delivery = (this.head ??= this.room.shift());
      if (gate.congested(delivery.batches)) {
        await gate.cleared();
        await setImmediate();
        continue;
      }
      this.head = undefined;
      const rejects = gate.take(delivery).map(({ code, reason, reading }) => ({ code, reason, reading }));
      if (rejects.length > 0) gate.refused(delivery.sender, rejects);
    }
    this.draining = undefined;
  }
}
