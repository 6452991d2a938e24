import { z } from "zod";
import { InputError, messageOf } from "../../model/errors.js";
import { type Bands, bufferOf, type Frame, type Raster } from "../../model/frame.js";
import { type Grid, MAX_GRID_SIDE } from "../../model/grid.js";
import { type Contents, unpackContents } from "./metadata.js";
import { unpackTags } from "./tiff.js";
import { squaresOf, unpackTile } from "./tiles.js";

/** The most cells, over all bands, that a file may unpack to: 2 GB. */
const MAX_CELLS = 2 ** 29;

const side = z.int().min(1).max(MAX_GRID_SIDE);
const gridType = z.object({
  crs: z.string(),
  west: z.number(),
  north: z.number(),
  cell: z.number().positive(),
  columns: side,
  rows: side,
});
const window = { start: z.number(), end: z.number() };
const frameType = z.object({
  time: z.number(),
  ...window,
  readings: z.number(),
  sensorType: z.string().optional(),
  settings: z.record(z.string(), z.union([z.string(), z.number()])),
});
const contentsType: z.ZodType<Contents> = z.object({
  version: z.literal(1),
  kind: z.enum(["frame", "movie"]),
  crs: z.string(),
  ...window,
  bands: z.tuple([z.literal("value")], z.string()),
  frames: z.array(frameType).min(1),
});

/** The frame or movie in a GeoTIFF that the writer stored, without its sensor dots. Throws an InputError. */
export async function readGeoTiff(bytes: Uint8Array): Promise<Raster> {
  try {
    return await unpack(bufferOf(bytes));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = error instanceof z.ZodError ? `bad ${error.issues[0].path.join(".")}` : messageOf(error);
    throw new InputError(`the GeoTIFF is damaged or incomplete: ${cause}`);
  }
}

async function unpack(file: Buffer): Promise<Raster> {
  const tags = unpackTags(file);
  const stored = unpackContents(tags.GdalMetadata ?? "");
  if (!stored) throw new InputError("not a GeoTIFF as the raster writer stores it");
  const { kind, crs, start, end, bands, frames: headers } = contentsType.parse(stored);
  const { ModelTiepoint = [], TileOffsets = [], TileByteCounts = [] } = tags;
  const grid: Grid = gridType.parse({
    crs,
    west: ModelTiepoint[3],
    north: ModelTiepoint[4],
    cell: tags.ModelPixelScale?.[0],
    columns: tags.ImageWidth?.[0],
    rows: tags.ImageLength?.[0],
  });
  const squares = squaresOf(grid);
  const planes = bands.length * headers.length;
  if (planes * grid.columns * grid.rows > MAX_CELLS)
    throw new InputError("the GeoTIFF unpacks to over 2 GB, the limit");
  if (TileOffsets.length !== planes * squares.length) throw new RangeError("its tiles do not cover its grid");

  const readPlane = async (plane: number): Promise<Buffer> => {
    const cells = new Float32Array(grid.columns * grid.rows);
    for (const [i, square] of squares.entries()) {
      const tile = plane * squares.length + i;
      await unpackTile(file.subarray(TileOffsets[tile], TileOffsets[tile] + TileByteCounts[tile]), cells, grid, square);
    }
    return bufferOf(cells);
  };
  const frames: Frame[] = [];
  for (const [f, header] of headers.entries()) {
    const named: [string, Buffer][] = [];
    for (const [b, name] of bands.entries()) named.push([name, await readPlane(b * headers.length + f)]);
    frames.push({ kind: "frame", grid, ...header, bands: Object.fromEntries(named) as Bands });
  }
  return kind === "movie" ? { kind, start, end, frames } : frames[0];
}
