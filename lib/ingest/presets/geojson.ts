import { dig, type Fields, isObject } from "../paths.js";
import type { Preset } from "../preset.js";
import { quote, Refusal } from "../rejects.js";

/** Point features, alone or in a collection. A third coordinate is a height, never the value. */
export const geojson: Preset = {
  marks: [
    ["type", "features"],
    ["type", "geometry"],
  ],
  unpack(payload) {
    // GDAL and QGIS still write `crs` for projected layers.
    const crs = dig(payload, ["crs", "properties", "name"]);
    const named = typeof crs === "string" ? crs : undefined;
    const features: unknown[] = Array.isArray(payload.features) ? payload.features : [payload];
    return features.map((feature) => (isObject(feature) ? recordOf(feature, named) : feature));
  },
  measurements: ["properties"],
  fields: { lon: ["geometry.lon"], lat: ["geometry.lat"], x: ["geometry.x"], y: ["geometry.y"] },
};

/** Hundreds of EPSG codes are in degrees. The others put their origin far from any place that they are used for. */
function isDegrees(crs: string, x: number, y: number): boolean {
  return /(CRS84|\D4326)$/.test(crs) || (/EPSG/i.test(crs) && Math.abs(x) <= 360 && Math.abs(y) <= 90);
}

function recordOf({ id, geometry, properties }: Fields, crs: string | undefined): Fields | Refusal {
  const { type = "Point", coordinates } = isObject(geometry) ? geometry : ({} as Fields);
  if (type !== "Point") return new Refusal("bad-position", `the feature is a ${quote(type)}; a reading needs a Point`);
  const [x, y]: unknown[] = Array.isArray(coordinates) ? coordinates : [];
  const record: Fields = Object.assign(id === undefined ? {} : { id }, isObject(properties) ? properties : {});
  record.properties = properties;
  record.geometry = crs && !isDegrees(crs, Number(x), Number(y)) ? { x, y } : { lon: x, lat: y };
  return record;
}
