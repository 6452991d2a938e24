import type { Format } from "../format.js";
import { draw } from "../picture.js";

export const format: Format = {
  extension: "gif",
  mediaType: "image/gif",
  movies: true,
  async encode(raster, settings) {
    const pages = await draw(raster, settings);
    // A scale has about as many colours as a GIF, so dithering would only add noise that crawls.
    const options = { dither: 0, effort: 3, keepDuplicateFrames: true, ...pages.timing(settings.fps) };
    return pages.image().gif(options).toBuffer();
  },
};
