/*
 * A lossless filter that lets deflate shrink Float32 cells. Each cell's bits are predicted from its west, north and
 * north-west neighbours; the errors are stored a byte plane at a time, and in a smooth field the high planes are zeros.
 */

function predict(bits: Int32Array, at: number, column: number, columns: number): number {
  if (at < columns) return column > 0 ? bits[at - 1] : 0;
  return column > 0 ? bits[at - 1] + bits[at - columns] - bits[at - columns - 1] : bits[at - columns];
}

export function toPlanes(cells: Float32Array, columns: number): Uint8Array {
  const count = cells.length;
  const bits = new Int32Array(cells.buffer, cells.byteOffset, count);
  const planes = new Uint8Array(4 * count);
  for (let at = 0; at < count;) {
    for (let column = 0; column < columns; column++, at++) {
      const error = (bits[at] - predict(bits, at, column, columns)) | 0;
      const zigzag = (error << 1) ^ (error >> 31);
      planes[at] = zigzag;
      planes[at + count] = zigzag >> 8;
      planes[at + 2 * count] = zigzag >> 16;
      planes[at + 3 * count] = zigzag >> 24;
    }
  }
  return planes;
}

export function fromPlanes(planes: Uint8Array, columns: number): Float32Array {
  const count = planes.length / 4;
  const bits = new Int32Array(count);
  for (let at = 0; at < count;) {
    for (let column = 0; column < columns; column++, at++) {
      const zigzag =
        planes[at] | (planes[at + count] << 8) | (planes[at + 2 * count] << 16) | (planes[at + 3 * count] << 24);
      bits[at] = predict(bits, at, column, columns) + ((zigzag >>> 1) ^ -(zigzag & 1));
    }
  }
  return new Float32Array(bits.buffer);
}
