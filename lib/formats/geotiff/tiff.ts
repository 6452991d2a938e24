import { InputError } from "../../model/errors.js";

/** The tags in use, each with its number and its type: ASCII (2), SHORT (3), LONG (4) or DOUBLE (12). */
const TAGS = {
  ImageWidth: [256, 4],
  ImageLength: [257, 4],
  BitsPerSample: [258, 3],
  Compression: [259, 3],
  PhotometricInterpretation: [262, 3],
  SamplesPerPixel: [277, 3],
  PlanarConfiguration: [284, 3],
  Software: [305, 2],
  DateTime: [306, 2],
  Predictor: [317, 3],
  TileWidth: [322, 3],
  TileLength: [323, 3],
  TileOffsets: [324, 4],
  TileByteCounts: [325, 4],
  ExtraSamples: [338, 3],
  SampleFormat: [339, 3],
  ModelPixelScale: [33550, 12],
  ModelTiepoint: [33922, 12],
  GeoKeyDirectory: [34735, 3],
  GeoDoubleParams: [34736, 12],
  GeoAsciiParams: [34737, 2],
  GdalMetadata: [42112, 2],
  GdalNoData: [42113, 2],
} as const;

type TagName = keyof typeof TAGS;
export type Tags = { [Name in TagName]?: (typeof TAGS)[Name][1] extends 2 ? string : number[] };

const ARRAYS = { 2: Uint8Array, 3: Uint16Array, 4: Uint32Array, 12: Float64Array };
/** Little-endian classic TIFF, with its directory at byte 8. */
const HEADER = Buffer.from([0x49, 0x49, 42, 0, 8, 0, 0, 0]);
const ENTRY_BYTES = 12;

/** A TIFF of one image. The directory comes before the tiles, so a client can read part of it over HTTP. */
export function packTiff(tags: Tags, tiles: Buffer[]): Buffer {
  const TileByteCounts = tiles.map((tile) => tile.length);
  const directory = (TileOffsets: number[]): Buffer => packDirectory({ ...tags, TileOffsets, TileByteCounts });
  let end = directory(TileByteCounts).length;
  const offsets = TileByteCounts.map((length) => (end += length) - length);
  if (end >= 2 ** 32) throw new InputError("the GeoTIFF would pass the limit of 4 GB; use fewer frames or cells");
  return Buffer.concat([directory(offsets), ...tiles]);
}

function packDirectory(tags: Tags): Buffer {
  const names = (Object.keys(TAGS) as TagName[]).filter((name) => tags[name]?.length);
  const entries = Buffer.alloc(2 + names.length * ENTRY_BYTES + 4);
  entries.writeUInt16LE(names.length);
  const parts: Uint8Array[] = [HEADER, entries];
  let end = HEADER.length + entries.length;
  names.forEach((name, i) => {
    const [number, type] = TAGS[name];
    const value = tags[name] ?? [];
    const items = new ARRAYS[type](typeof value === "string" ? Buffer.from(`${value}\0`) : value);
    const bytes = new Uint8Array(items.buffer);
    const at = 2 + i * ENTRY_BYTES;
    entries.writeUInt16LE(number, at);
    entries.writeUInt16LE(type, at + 2);
    entries.writeUInt32LE(items.length, at + 4);
    if (bytes.length <= 4) return entries.set(bytes, at + 8);
    entries.writeUInt32LE(end, at + 8);
    parts.push(bytes, new Uint8Array(bytes.length % 2));
    end += bytes.length + (bytes.length % 2);
  });
  return Buffer.concat(parts);
}

/** The tags of a file that `packTiff` made; none for any other. Throws a RangeError if it is cut short. */
export function unpackTags(file: Buffer): Tags {
  if (!HEADER.equals(file.subarray(0, HEADER.length))) return {};
  const tags: Record<string, string | number[]> = {};
  const entries = file.readUInt16LE(HEADER.length);
  for (let i = 0, at = HEADER.length + 2; i < entries; i++, at += ENTRY_BYTES) {
    const known = Object.entries(TAGS).find(([, [number]]) => number === file.readUInt16LE(at));
    if (!known || known[0] in tags) return {};
    const [name, [, type]] = known;
    const length = file.readUInt32LE(at + 4) * ARRAYS[type].BYTES_PER_ELEMENT;
    const start = length <= 4 ? at + 8 : file.readUInt32LE(at + 8);
    if (start + length > file.length) throw new RangeError(`${name} lies beyond the end`);
    const { buffer } = new Uint8Array(file.subarray(start, start + length));
    tags[name] = type === 2 ? file.toString("utf8", start, start + length - 1) : [...new ARRAYS[type](buffer)];
  }
  return tags;
}
