import { InputError } from "../model/errors.js";
import type { ReadingBatch } from "../model/reading.js";

/** Bounds what a few bytes of constant columns can make a decoder allocate. */
const MAX_ENCODED_READINGS = 1 << 22;

/** The byte before a column, which says how it is stored. docs/reliability.md has the layout. */
const enum Packing {
  Absent,
  Constant,
  Int32,
  Float32,
  Float64,
  Json,
}

type Ids = NonNullable<ReadingBatch["id"]>;

/** A batch as bytes, exactly as it was given. Only `row` is left out. */
export function encodeBatch({ count, geographic, hold = 0, sensorType = "", ...columns }: ReadingBatch): Buffer {
  if (count > MAX_ENCODED_READINGS) throw new RangeError(`A batch may have ${MAX_ENCODED_READINGS} readings at most`);
  const head = Buffer.alloc(13);
  head.writeUInt32LE(count, 0);
  head.writeUInt8(+geographic, 4);
  head.writeDoubleLE(hold, 5);
  const numbers = [columns.x, columns.y, columns.time, columns.value].map((column) => packNumbers(column, count));
  return Buffer.concat([head, packText(sensorType), ...numbers, ...packIds(columns.id, count)]);
}

/** Throws an InputError for bytes that `encodeBatch` did not make. */
export function decodeBatch(bytes: Uint8Array): ReadingBatch {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  const skip = (length: number): number => {
    if (at + length > bytes.length) throw malformed("it ends too soon");
    return (at += length) - length;
  };
  const text = (): string => {
    const length = view.getUint32(skip(4), true);
    return Buffer.from(bytes.buffer, bytes.byteOffset + skip(length), length).toString();
  };
  const packing = (): Packing => view.getUint8(skip(1));

  const count = view.getUint32(skip(4), true);
  if (count > MAX_ENCODED_READINGS) throw malformed(`it has over ${MAX_ENCODED_READINGS} readings`);
  const numbers = (kind: Packing): Float64Array => {
    if (kind === Packing.Constant) return new Float64Array(count).fill(view.getFloat64(skip(8), true));
    if (kind < Packing.Int32 || kind > Packing.Float64) throw malformed(`a column has the unknown packing ${kind}`);
    const from = skip(count * (kind === Packing.Float64 ? 8 : 4));
    const column = new Float64Array(count);
    if (kind === Packing.Int32) for (let i = 0; i < count; i++) column[i] = view.getInt32(from + 4 * i, true);
    else if (kind === Packing.Float32) for (let i = 0; i < count; i++) column[i] = view.getFloat32(from + 4 * i, true);
    else for (let i = 0; i < count; i++) column[i] = view.getFloat64(from + 8 * i, true);
    return column;
  };

  const geographic = view.getUint8(skip(1)) === 1;
  const hold = view.getFloat64(skip(8), true);
  const sensorType = text();
  const [x, y, time, value] = [0, 1, 2, 3].map(() => numbers(packing()));
  const batch: ReadingBatch = { count, geographic, x, y, time, value };
  const ids = packing();
  if (ids !== Packing.Absent) batch.id = ids === Packing.Json ? parseIds(text(), count) : numbers(ids);
  if (sensorType) batch.sensorType = sensorType;
  if (hold > 0) batch.hold = hold;
  if (at < bytes.length) throw malformed("bytes follow its end");
  return batch;
}

/** The narrowest packing that loses nothing. */
function packNumbers(column: ArrayLike<number>, count: number): Buffer {
  let [constant, whole, short] = [count > 0, true, true];
  for (let i = 0; i < count && (constant || whole || short); i++) {
    const number = column[i];
    constant &&= number === column[0];
    whole &&= (number | 0) === number;
    short &&= Math.fround(number) === number;
  }
  const bytes = Buffer.allocUnsafe(1 + (constant ? 8 : count * (whole || short ? 4 : 8)));
  const view = new DataView(bytes.buffer, bytes.byteOffset + 1);
  if (constant) view.setFloat64(0, column[0], true);
  else if (whole) for (let i = 0; i < count; i++) view.setInt32(4 * i, column[i], true);
  else if (short) for (let i = 0; i < count; i++) view.setFloat32(4 * i, column[i], true);
  else for (let i = 0; i < count; i++) view.setFloat64(8 * i, column[i], true);
  bytes[0] = constant ? Packing.Constant : whole ? Packing.Int32 : short ? Packing.Float32 : Packing.Float64;
  return bytes;
}

function packText(text: string): Buffer {
  const bytes = Buffer.allocUnsafe(4 + Buffer.byteLength(text));
  bytes.writeUInt32LE(bytes.write(text, 4), 0);
  return bytes;
}

function packIds(ids: Ids = [], count: number): Buffer[] {
  let [numbers, absent] = [0, 0];
  for (let i = 0; i < count; i++) {
    if (typeof ids[i] === "number") numbers++;
    else if (ids[i] === undefined) absent++;
  }
  if (absent === count) return [Buffer.of(Packing.Absent)];
  if (numbers === count) return [packNumbers(ids as ArrayLike<number>, count)];
  return [Buffer.of(Packing.Json), packText(JSON.stringify(Array.prototype.slice.call(ids, 0, count)))];
}

function parseIds(json: string, count: number): Ids {
  let ids: unknown;
  try {
    ids = JSON.parse(json);
  } catch {
    throw malformed("its ids are not JSON");
  }
  if (!Array.isArray(ids) || ids.length !== count) throw malformed("it has not one id for each reading");
  return ids.map((id) => (typeof id === "string" || typeof id === "number" ? id : undefined));
}

function malformed(problem: string): InputError {
  return new InputError(`not a batch of readings: ${problem}`);
}
