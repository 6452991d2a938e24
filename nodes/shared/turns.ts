import { formatBytes } from "../../lib/model/units.js";

/** What the messages that wait may take, roughly. */
export const MAX_WAITING_BYTES = 64 << 20;
export const OVERLOADED = `Messages come faster than they can be read, and ${formatBytes(MAX_WAITING_BYTES)} of them already wait.`;
const MESSAGE_BYTES = 500;
/** A reading as an object. */
const RECORD_BYTES = 150;

/** Keeps messages in order while one of them takes more than a turn of the event loop. */
export class Turns {
  /** Set while work is under way. It resolves when all that has come so far is done. */
  last?: Promise<void>;
  private waitingBytes = 0;

  /** Whether a further message would be too many. A single one may be of any size. */
  get full(): boolean {
    return this.waitingBytes >= MAX_WAITING_BYTES;
  }

  /** Returns a promise only if the work is not done at once. */
  take(payload: unknown, work: () => Promise<void> | undefined): Promise<void> | undefined {
    const bytes = this.last ? waitingBytesOf(payload) : 0;
    this.waitingBytes += bytes;
    const done = this.last ? this.last.then(() => ((this.waitingBytes -= bytes), work())) : work();
    if (!done) return undefined;
    const release = (): void => void (this.last === turn && (this.last = undefined));
    const turn: Promise<void> = done.then(release, release);
    this.last = turn;
    return done;
  }
}

export function waitingBytesOf(payload: unknown): number {
  return MESSAGE_BYTES + sizeOf(payload);
}

function sizeOf(payload: unknown, depth = 2): number {
  if (typeof payload === "string") return payload.length;
  if (ArrayBuffer.isView(payload)) return payload.byteLength;
  if (Array.isArray(payload)) return payload.length * (typeof payload[0] === "object" ? RECORD_BYTES : 8);
  if (typeof payload !== "object" || payload === null || depth === 0) return 8;
  return Object.values(payload).reduce((sum: number, field) => sum + sizeOf(field, depth - 1), 0);
}
