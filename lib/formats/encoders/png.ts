import type { Format } from "../format.js";
import { draw } from "../picture.js";

export const format: Format = {
  extension: "png",
  mediaType: "image/png",
  ranged: true,
  encode: async (raster, settings) => (await draw(raster, settings)).png(),
};
