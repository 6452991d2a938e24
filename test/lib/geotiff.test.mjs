import assert from "node:assert/strict";
import { fromArrayBuffer } from "geotiff";
import { readGeoTiff } from "../../dist/lib/formats/geotiff/read.js";
import { InputError } from "../../dist/lib/model/errors.js";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { bandOn, frameOn, movieOf, NOON, planGrid, write } from "../support/frames.mjs";

const grid = { crs: "EPSG:32654", west: 428911.83, north: 4178378.82, cell: 156.2, columns: 300, rows: 270 };
const frameAt = (step) =>
  frameOn(grid, (column, row) => (column === row ? NaN : Math.sin(column + step) * row), {
    end: NOON + step * 60_000,
    time: NOON + step * 60_000 - 0.25,
    sensorType: '<Item> & "µ" &#60;',
    bands: { distance: bandOn(grid, (column) => column + step) },
  });
const tiffOf = async (raster) => (await write(raster, { format: "geotiff" }))[0].bytes;

describe("GeoTIFF", () => {
  it("is read by geotiff.js", async () => {
    const image = await (await fromArrayBuffer(new Uint8Array(await tiffOf(frameAt(0))).buffer)).getImage();
    assert.deepEqual(image.getOrigin(), [grid.west, grid.north, 0]);
    assert.equal(image.getGeoKeys().ProjectedCSTypeGeoKey, 32654);
    assert.deepEqual([...(await image.readRasters())], Object.values(frameAt(0).bands).map(cellsOf));
  });

  it("gives back a frame and a movie with their grid, times and bands", async () => {
    for (const raster of [frameAt(0), movieOf([0, 1, 2].map(frameAt)), frameOn(planGrid(1, 1), [-0])]) {
      assert.deepEqual(await readGeoTiff(await tiffOf(raster)), raster);
    }
  });

  it("refuses other files and files that are cut short", async () => {
    const bytes = await tiffOf(frameAt(0));
    await assert.rejects(readGeoTiff((await write(frameAt(0), {}))[0].bytes), /not a GeoTIFF as the raster writer/);
    for (const length of [20, 400, bytes.length - 1]) {
      await assert.rejects(readGeoTiff(bytes.subarray(0, length)), /damaged or incomplete/);
    }
  });

  it("never gives wrong cells for a damaged byte", async () => {
    const frame = frameOn(planGrid(3, 1), [1, 2, 3]);
    const bytes = await tiffOf(frame);
    for (let at = 0; at < bytes.length; at++) {
      const damaged = Buffer.from(bytes);
      damaged[at] ^= 0x80;
      const result = await readGeoTiff(damaged).catch((error) => error);
      if (!(result instanceof InputError)) assert.deepEqual(result.bands, frame.bands, `byte ${at}`);
    }
  });
});
