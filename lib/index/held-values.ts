import { ANONYMOUS, RowBuffer } from "./rows.js";

export interface HeldValue {
  x: number;
  y: number;
  time: number;
  value: number;
  sensor: number;
  hold: number;
}

/** The values of sensors that report only on change. Each stays in force until it is replaced or its hold is over. */
export class HeldValues {
  /** Changes whenever a value is added. */
  revision = 0;
  private readonly bySensor = new Map<number | string, HeldValue[]>();

  add(held: HeldValue): void {
    const key = held.sensor === ANONYMOUS ? `${held.x},${held.y}` : held.sensor;
    const values = this.bySensor.get(key) ?? [];
    this.bySensor.set(key, values);
    const at = values.findLastIndex((other) => compare(other, held) <= 0);
    if (at >= 0 && compare(values[at], held) === 0) return;
    values.splice(at + 1, 0, held);
    this.revision++;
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
    for (const [key, values] of this.bySensor) {
      while (values.length > 0 && Math.min(values[0].time + values[0].hold, values[1]?.time ?? Infinity) <= horizon) {
        values.shift();
      }
      if (values.length === 0) this.bySensor.delete(key);
    }
  }

  all(): HeldValue[] {
    return [...this.bySensor.values()].flat();
  }

  get size(): number {
    return this.bySensor.size;
  }
}

function compare(a: HeldValue, b: HeldValue): number {
  return a.time - b.time || a.x - b.x || a.y - b.y || a.value - b.value;
}
