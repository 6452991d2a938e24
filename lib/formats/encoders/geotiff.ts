import { framesOf, type Raster } from "../../model/frame.js";
import { bandOf, type Format } from "../format.js";
import { geoKeyTags } from "../geotiff/geo-keys.js";
import { contentsOf, packMetadata } from "../geotiff/metadata.js";
import { packTiff } from "../geotiff/tiff.js";
import { packTile, squaresOf, tileSide } from "../geotiff/tiles.js";
import { pacer } from "../pacer.js";

const [DEFLATE, FLOATING_POINT, BLACK_IS_ZERO, CONTIGUOUS, SEPARATE] = [8, 3, 1, 1, 2];

/** A tiled, deflated Float32 GeoTIFF. A movie becomes a time-series georaster: a band per frame, with its time. */
export const format: Format = { extension: "tif", mediaType: "image/tiff", movies: true, encode };

async function encode(raster: Raster): Promise<Buffer> {
  const frames = framesOf(raster);
  const { grid } = frames[0];
  const contents = contentsOf(raster);
  const planes = contents.bands.flatMap((band) => frames.map((frame) => bandOf(frame, band)));
  const pause = pacer();
  const tiles: Buffer[] = [];
  for (const cells of planes) {
    const packing: Promise<Buffer>[] = [];
    for (const square of squaresOf(grid)) {
      packing.push(packTile(cells, grid, square));
      await pause();
    }
    tiles.push(...(await Promise.all(packing)));
  }
  const tags = {
    ImageWidth: [grid.columns],
    ImageLength: [grid.rows],
    SamplesPerPixel: [planes.length],
    BitsPerSample: planes.map(() => 32),
    SampleFormat: planes.map(() => FLOATING_POINT),
    ExtraSamples: planes.slice(1).map(() => 0),
    PhotometricInterpretation: [BLACK_IS_ZERO],
    PlanarConfiguration: [planes.length > 1 ? SEPARATE : CONTIGUOUS],
    Compression: [DEFLATE],
    Predictor: [FLOATING_POINT],
    TileWidth: [tileSide(grid)],
    TileLength: [tileSide(grid)],
    Software: "Spatial Field",
    DateTime: new Date(raster.end).toISOString().slice(0, 19).replaceAll("-", ":").replace("T", " "),
    ModelPixelScale: [grid.cell, grid.cell, 0],
    ModelTiepoint: [0, 0, 0, grid.west, grid.north, 0],
    GdalMetadata: packMetadata(contents),
    GdalNoData: "nan",
    ...geoKeyTags(grid.crs),
  };
  return packTiff(tags, tiles);
}
