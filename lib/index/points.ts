import { grown } from "./rows.js";

/** Offsets of a point's numbers. Seen from one centre, a reading is a point on the plane with a fixed `Lag`. */
export const enum Point {
  X,
  Y,
  /** (dt / anisotropy)². */
  Lag,
  Value,
  Count,
}

/** The readings that a thread has read for one frame. A point is named by its offset in `numbers`. */
export class Points {
  numbers = new Float64Array(0);
  /** These two have one entry for each point, at `point >> 2`. */
  times = new Float64Array(0);
  sensors = new Int32Array(0);
  end = 0;

  reserve(more: number): void {
    this.sensors = grown(this.sensors, (this.end >> 2) + more);
    this.times = grown(this.times, this.sensors.length);
    this.numbers = grown(this.numbers, this.sensors.length * Point.Count);
  }

  copy(from: number, to: number): void {
    const { numbers, times, sensors } = this;
    numbers[to + Point.X] = numbers[from + Point.X];
    numbers[to + Point.Y] = numbers[from + Point.Y];
    numbers[to + Point.Lag] = numbers[from + Point.Lag];
    numbers[to + Point.Value] = numbers[from + Point.Value];
    times[to >> 2] = times[from >> 2];
    sensors[to >> 2] = sensors[from >> 2];
  }

  /** Breaks ties by content alone: the later reading first, then by x, y and value. */
  compare(a: number, b: number): number {
    const { numbers, times } = this;
    return (
      times[b >> 2] - times[a >> 2] ||
      numbers[a + Point.X] - numbers[b + Point.X] ||
      numbers[a + Point.Y] - numbers[b + Point.Y] ||
      numbers[a + Point.Value] - numbers[b + Point.Value]
    );
  }
}
