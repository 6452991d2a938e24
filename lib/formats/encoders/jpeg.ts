import type { Format } from "../format.js";
import { draw } from "../picture.js";

export const format: Format = {
  extension: "jpg",
  mediaType: "image/jpeg",
  ranged: true,
  async encode(raster, settings) {
    const opaque = (await draw(raster, settings)).image().flatten({ background: "white" });
    return opaque.jpeg({ quality: settings.quality, chromaSubsampling: "4:4:4" }).toBuffer();
  },
};
