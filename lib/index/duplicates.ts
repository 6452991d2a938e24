import { EMPTY, mixNumber, Slots } from "./hashing.js";
import { Field, type RowBuffer, type Rows } from "./rows.js";
import { rowsOf, type Subpane } from "./subpane.js";

const table = new Slots();
/** No sensor has this code. */
const STRUCK = -1;

/** The slot that holds a row of `fresh` equal to a row of `rows`, or else the empty slot where it would go. */
function slotOf(fresh: Rows, rows: Rows, row: number): number {
  const { slots, shift, mask } = table;
  const at = row * Field.Count;
  const x = rows.numbers[at + Field.X];
  const y = rows.numbers[at + Field.Y];
  const time = rows.numbers[at + Field.Time];
  const value = rows.numbers[at + Field.Value];
  const sensor = rows.sensors[row];
  const { numbers, sensors } = fresh;
  let slot = mixNumber(mixNumber(mixNumber(mixNumber(sensor, x), y), time), value) >>> shift;
  for (; slots[slot] !== EMPTY; slot = (slot + 1) & mask) {
    const other = slots[slot] * Field.Count;
    if (numbers[other + Field.Time] !== time || numbers[other + Field.X] !== x) continue;
    if (numbers[other + Field.Y] === y && numbers[other + Field.Value] === value && sensors[slots[slot]] === sensor)
      break;
  }
  return slot;
}

/** Removes from `fresh` every reading that it holds twice or that is already in one of `sealed`. */
export function dropDuplicates(fresh: RowBuffer, sealed: readonly Subpane[]): void {
  const { slots } = table.clearFor(fresh.count);
  const { numbers, sensors, count } = fresh;
  let [first, last, struck] = [Infinity, -Infinity, 0];
  for (let row = 0; row < count; row++) {
    const time = numbers[row * Field.Count + Field.Time];
    if (time < first) first = time;
    if (time > last) last = time;
    const slot = slotOf(fresh, fresh, row);
    if (slots[slot] === EMPTY) slots[slot] = row;
    else [sensors[row], struck] = [STRUCK, struck + 1];
  }
  for (const subpane of sealed) {
    if (subpane.last < first || subpane.first > last) continue;
    const rows = rowsOf(subpane);
    for (let row = 0; row < rows.count; row++) {
      const time = rows.numbers[row * Field.Count + Field.Time];
      if (time < first || time > last) continue;
      const twin = slots[slotOf(fresh, rows, row)];
      if (twin !== EMPTY) [sensors[twin], struck] = [STRUCK, struck + 1];
    }
  }
  if (struck === 0) return;
  fresh.count = 0;
  for (let row = 0, at = 0; row < count; row++, at += Field.Count) {
    if (sensors[row] === STRUCK) continue;
    fresh.push(
      numbers[at + Field.X],
      numbers[at + Field.Y],
      numbers[at + Field.Time],
      numbers[at + Field.Value],
      sensors[row],
    );
  }
}
