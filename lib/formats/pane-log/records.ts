import { crc32 } from "node:zlib";

// The framing of a log file. docs/reliability.md has the layout.

export const VERSION = 1;
const MAGIC = Buffer.from("SFPL");
export const HEADER = Buffer.concat([MAGIC, Buffer.of(VERSION, 0, 0, 0)]);
/** Begins each record, so that a reader finds the next one after damage. No UTF-8 text holds these bytes. */
const MARK = Buffer.of(0xf5, 0x52, 0xc1, 0xfe);
const FRAME_BYTES = 12;

/** Bytes that are not a record. */
export interface Damage {
  from: number;
  to: number;
}

/** The version that a file's first bytes state, if they are a header. */
export function versionOf(file: Buffer): number | undefined {
  return file.length >= HEADER.length && file.subarray(0, 4).equals(MAGIC) ? file.readUInt32LE(4) : undefined;
}

export function frame(payload: Buffer): Buffer {
  const record = Buffer.allocUnsafe(FRAME_BYTES + payload.length);
  MARK.copy(record);
  record.writeUInt32LE(payload.length, 8);
  payload.copy(record, FRAME_BYTES);
  record.writeUInt32LE(crc32(record.subarray(8)), 4);
  return record;
}

/** The payload of each sound record, and each stretch between them that is none. */
export function* recordsOf(file: Buffer): Generator<Buffer | Damage> {
  let sound = versionOf(file) === undefined ? 0 : HEADER.length;
  for (let at = file.indexOf(MARK); at >= 0 && at + FRAME_BYTES <= file.length;) {
    const end = at + FRAME_BYTES + file.readUInt32LE(at + 8);
    const intact = end <= file.length && crc32(file.subarray(at + 8, end)) === file.readUInt32LE(at + 4);
    if (intact) {
      if (at > sound) yield { from: sound, to: at };
      yield file.subarray(at + FRAME_BYTES, end);
      sound = end;
    }
    at = file.indexOf(MARK, intact ? end : at + 1);
  }
  if (sound < file.length) yield { from: sound, to: file.length };
}
