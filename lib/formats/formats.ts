import type { FormatName } from "../settings/writer.js";
import type { Format } from "./format.js";

const pictures = (): Promise<typeof import("./picture.js")> => import("./picture.js");
const geojson = (): Promise<typeof import("./geojson.js")> => import("./geojson.js");

export const FORMATS: Record<FormatName, Format> = {
  png: { extension: "png", mediaType: "image/png", ranged: true, load: async () => (await pictures()).png },
  jpeg: { extension: "jpg", mediaType: "image/jpeg", ranged: true, load: async () => (await pictures()).jpeg },
  webp: { extension: "webp", mediaType: "image/webp", movies: true, load: async () => (await pictures()).webp },
  gif: { extension: "gif", mediaType: "image/gif", movies: true, load: async () => (await pictures()).gif },
  geotiff: {
    extension: "tif",
    mediaType: "image/tiff",
    movies: true,
    load: async () => (await import("./geotiff/write.js")).writeGeoTiff,
  },
  asc: { extension: "asc", mediaType: "text/plain", load: async () => (await import("./asc.js")).asc },
  contours: {
    extension: "contours.geojson",
    mediaType: "application/geo+json",
    ranged: true,
    load: async () => (await geojson()).contours,
  },
  isobands: {
    extension: "isobands.geojson",
    mediaType: "application/geo+json",
    ranged: true,
    load: async () => (await geojson()).isobands,
  },
  worldmap: {
    extension: "worldmap.json",
    mediaType: "application/json",
    movies: true,
    load: async () => (await import("./worldmap.js")).worldmap,
  },
};
