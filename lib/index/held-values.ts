import { ANONYMOUS, RowBuffer } from "./rows.js";

export interface HeldValue {
  x: number;
  y: number;
  time: number;
  value: number;
  sensor: number;
  hold: number;
}

/** What a held value takes on the heap. */
const VALUE_BYTES = 200;

/** The values of sensors that report only on change. Each stays in force until it is replaced or its hold is over. */
export class HeldValues {
  /** Changes whenever a value is added. */
  revision = 0;
  /** An estimate. */
  bytes = 0;
  /** No value expires before the horizon gets here. */
  private nextExpiry = Infinity;
  private readonly bySensor = new Map<number | string, HeldValue[]>();

  add(held: HeldValue): void {
    const key = held.sensor === ANONYMOUS ? `${held.x},${held.y}` : held.sensor;
    const values = this.bySensor.get(key) ?? [];
    this.bySensor.set(key, values);
    const at = values.findLastIndex((other) => compare(other, held) <= 0);
    if (at >= 0 && compare(values[at], held) === 0) return;
    values.splice(at + 1, 0, held);
    this.revision++;
    this.bytes += VALUE_BYTES;
    this.nextExpiry = Math.min(this.nextExpiry, endOfFirst(values));
  }

  /** The earlier values in force at `time`, as readings taken at that time. */
  inForce(time: number): RowBuffer {
    const rows = new RowBuffer();
    for (const values of this.bySensor.values()) {
      const held = values.findLast((value) => value.time <= time);
      if (held && held.time < time && time < held.time + held.hold)
        rows.push(held.x, held.y, time, held.value, held.sensor);
    }
    return rows;
  }

  /** Forgets the values that are in force at no time after `horizon`. */
  expire(horizon: number): void {
    if (horizon < this.nextExpiry) return;
    this.nextExpiry = Infinity;
    for (const [key, values] of this.bySensor) {
      for (; values.length > 0 && endOfFirst(values) <= horizon; this.bytes -= VALUE_BYTES) values.shift();
      if (values.length === 0) this.bySensor.delete(key);
      else this.nextExpiry = Math.min(this.nextExpiry, endOfFirst(values));
    }
  }

  all(): HeldValue[] {
    return [...this.bySensor.values()].flat();
  }

  get size(): number {
    return this.bySensor.size;
  }
}

function endOfFirst([first, second]: HeldValue[]): number {
  return Math.min(first.time + first.hold, second?.time ?? Infinity);
}

function compare(a: HeldValue, b: HeldValue): number {
  return a.time - b.time || a.x - b.x || a.y - b.y || a.value - b.value;
}
