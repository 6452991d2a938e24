/** Bytes or characters in one message, JSON document or line. Files of lines stream, and may be any size. */
export const MAX_TEXT = 256 * 2 ** 20;

/** Lists within lists. */
export const MAX_DEPTH = 32;

/** Fields in a record, or columns in a table. */
export const MAX_FIELDS = 10_000;

/** Characters in an id, a sensor type, a number or a time. */
export const MAX_WORD = 256;

/** Sensors whose position is remembered. */
export const MAX_POSITIONS = 1_000_000;

/** Records read before the caller gets a turn: a few milliseconds' work. */
export const SLICE = 2048;

/** Whether data is small and shallow enough to pass on in a reject, where it may be copied or printed. */
export function isModest(data: unknown): boolean {
  let visits = 0;
  const fits = (part: unknown, depth: number): boolean =>
    visits++ < MAX_FIELDS &&
    (typeof part !== "object" ||
      part === null ||
      ArrayBuffer.isView(part) ||
      (depth < MAX_DEPTH && Object.values(part).every((child) => fits(child, depth + 1))));
  return fits(data, 0);
}
