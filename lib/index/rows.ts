/** Offsets of a reading's numbers in a row. */
export const enum Field {
  X,
  Y,
  Time,
  Value,
  Count,
}

/** The code of a sensor without an id. */
export const ANONYMOUS = 0;

/** Readings as rows of four numbers, with a sensor code each. */
export interface Rows {
  readonly numbers: Float64Array;
  readonly sensors: Int32Array;
  readonly count: number;
}

export function grown<Numbers extends Float64Array | Int32Array>(numbers: Numbers, least: number): Numbers {
  if (numbers.length >= least) return numbers;
  const larger = new (numbers.constructor as new (length: number) => Numbers)(Math.max(least, 2 * numbers.length));
  larger.set(numbers);
  return larger;
}

/** Rows that grow. */
export class RowBuffer implements Rows {
  numbers = new Float64Array(16 * Field.Count);
  sensors = new Int32Array(16);
  count = 0;

  reserve(more: number): void {
    this.sensors = grown(this.sensors, this.count + more);
    this.numbers = grown(this.numbers, this.sensors.length * Field.Count);
  }

  push(x: number, y: number, time: number, value: number, sensor: number): void {
    if (this.count === this.sensors.length) this.reserve(1);
    const { numbers } = this;
    const at = this.count * Field.Count;
    // Adding 0 turns −0 into 0, so that equal readings have equal bits.
    numbers[at + Field.X] = x + 0;
    numbers[at + Field.Y] = y + 0;
    numbers[at + Field.Time] = time + 0;
    numbers[at + Field.Value] = value + 0;
    this.sensors[this.count++] = sensor;
  }

  append(rows: Rows, from = 0, to = rows.count): void {
    // Readings in no order come a row at a time, and then the views would cost more than the copy.
    if (to - from < 16) return forEachRow(rows, (...row) => this.push(...row), from, to);
    this.reserve(to - from);
    this.numbers.set(rows.numbers.subarray(from * Field.Count, to * Field.Count), this.count * Field.Count);
    this.sensors.set(rows.sensors.subarray(from, to), this.count);
    this.count += to - from;
  }
}

export type RowVisitor = (x: number, y: number, time: number, value: number, sensor: number) => void;

export function forEachRow({ numbers, sensors, count }: Rows, visit: RowVisitor, from = 0, to = count): void {
  for (let row = from, at = from * Field.Count; row < to; row++, at += Field.Count) {
    visit(
      numbers[at + Field.X],
      numbers[at + Field.Y],
      numbers[at + Field.Time],
      numbers[at + Field.Value],
      sensors[row],
    );
  }
}
