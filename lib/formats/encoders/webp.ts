import type { Format } from "../format.js";
import { draw } from "../picture.js";

export const format: Format = {
  extension: "webp",
  mediaType: "image/webp",
  movies: true,
  encode: async (raster, settings) => (await draw(raster, settings)).webp(settings),
};
