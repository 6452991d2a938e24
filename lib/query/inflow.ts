import { Backlog } from "../formats/backlog.js";
import { readGeoTiff } from "../formats/geotiff/read.js";
import { asRaster, type Raster } from "../model/frame.js";

function isTiff(payload: unknown): payload is Uint8Array {
  return payload instanceof Uint8Array && /^(II[*+]\0|MM\0[*+])/.test(String.fromCharCode(...payload.subarray(0, 4)));
}

/** Whether a payload is meant as a raster, well made or not. */
export function isRasterLike(payload: unknown): boolean {
  return isTiff(payload) || ["frame", "movie", "tile"].includes((payload as { kind?: string } | null)?.kind as string);
}

/** A frame or a movie, as it is or in the bytes of a stored GeoTIFF. Throws an InputError. */
export async function rasterIn(payload: unknown): Promise<Raster> {
  return payload instanceof Uint8Array ? readGeoTiff(payload) : asRaster(payload);
}

/** The frames, movies and GeoTIFFs that come to a node, taken in their order, one at a time and within limits. */
export class Inflow {
  private readonly backlog = new Backlog();
  /** Files wait packed, and what comes after them waits too. */
  private unpacking?: Promise<unknown>;

  add(payload: unknown, topic: string, job: (raster: Raster) => Promise<void>): Promise<void> {
    const queue = (raster: Raster): Promise<void> => this.backlog.add(raster, topic, () => job(raster));
    if (!this.unpacking && !(payload instanceof Uint8Array)) return queue(asRaster(payload));
    const done = (this.unpacking ?? Promise.resolve()).then(async () => queue(await rasterIn(payload)));
    const over = (): void => void (this.unpacking === last && (this.unpacking = undefined));
    const last = (this.unpacking = done.then(over, over));
    return done;
  }

  async close(): Promise<void> {
    await this.unpacking;
    await this.backlog.close();
  }
}
