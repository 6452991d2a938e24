import type { Format } from "../format.js";
import { traced } from "../geojson.js";

export const format: Format = {
  extension: "contours.geojson",
  mediaType: "application/geo+json",
  ranged: true,
  encode: traced("lines"),
};
