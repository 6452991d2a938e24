import { PLAN } from "../../model/grid.js";
import type { Tags } from "./tiff.js";

const USER_DEFINED = 32767;
const KEYS = {
  modelType: 1024,
  rasterType: 1025,
  geographicCrs: 2048,
  datum: 2050,
  angularUnit: 2054,
  ellipsoid: 2056,
  projectedCrs: 3072,
  citation: 3073,
  projection: 3074,
  method: 3075,
  linearUnit: 3076,
};
const [PROJECTED, PIXEL_IS_AREA, METRE, DEGREE, WGS84, GRS80_ELLIPSOID] = [1, 1, 9001, 9102, 4326, 7019];

/** Each proj method that GeoTIFF has a code for, with the key of each of its parameters. */
const METHODS: Partial<Record<string, [code: number, keys: Record<string, number>]>> = {
  tmerc: [1, { lon_0: 3080, lat_0: 3081, x_0: 3082, y_0: 3083, k: 3092 }],
  lcc: [8, { lat_1: 3078, lat_2: 3079, lon_0: 3084, lat_0: 3085, x_0: 3086, y_0: 3087 }],
  laea: [10, { x_0: 3082, y_0: 3083, lon_0: 3088, lat_0: 3089 }],
  aea: [11, { lat_1: 3078, lat_2: 3079, lon_0: 3080, lat_0: 3081, x_0: 3082, y_0: 3083 }],
  aeqd: [12, { x_0: 3082, y_0: 3083, lon_0: 3088, lat_0: 3089 }],
  sterea: [16, { lon_0: 3080, lat_0: 3081, x_0: 3082, y_0: 3083, k: 3092 }],
};

/** A number is a code; a number in a list is a measure. */
type Keys = Record<number, number | [number] | string>;

/** The tags that name a grid's CRS. A plan has none. */
export function geoKeyTags(crs: string): Tags {
  if (crs === PLAN) return {};
  const code = Number(/^EPSG:(\d+)$/.exec(crs)?.[1]);
  if (code) return packKeys({ [KEYS.modelType]: PROJECTED, [KEYS.projectedCrs]: code });
  return packKeys(standardKeys(crs) ?? citedKeys(crs));
}

/** The keys that any GeoTIFF reader knows, if they can say all that a proj string does. */
function standardKeys(definition: string): Keys | undefined {
  const given = new Map(Array.from(definition.matchAll(/\+(\w+)(?:=(\S+))?/g), ([, name, value]) => [name, value]));
  const take = (name: string): string | undefined => {
    const value = given.get(name);
    given.delete(name);
    return value;
  };
  const [method, datum, ellipsoid = datum ?? "WGS84"] = ["proj", "datum", "ellps"].map(take);
  ["units", "no_defs", "type", "wktext"].forEach(take);
  if (/^[0,.]+$/.test(given.get("towgs84") ?? "")) take("towgs84");
  if ((datum ?? "WGS84") !== "WGS84" || (ellipsoid !== "WGS84" && ellipsoid !== "GRS80")) return undefined;

  const keys: Keys = { [KEYS.modelType]: PROJECTED, [KEYS.projectedCrs]: USER_DEFINED, [KEYS.linearUnit]: METRE };
  keys[KEYS.angularUnit] = DEGREE;
  keys[KEYS.geographicCrs] = ellipsoid === "WGS84" ? WGS84 : USER_DEFINED;
  if (ellipsoid === "GRS80") Object.assign(keys, { [KEYS.datum]: USER_DEFINED, [KEYS.ellipsoid]: GRS80_ELLIPSOID });
  if (method === "utm") {
    keys[KEYS.projection] = (given.delete("south") ? 16100 : 16000) + Number(take("zone"));
  } else {
    const [code, parameters] = METHODS[method ?? ""] ?? [];
    // A cone with one standard parallel is another method.
    if (!code || !parameters || ("lat_2" in parameters && !given.has("lat_2"))) return undefined;
    Object.assign(keys, { [KEYS.projection]: USER_DEFINED, [KEYS.method]: code });
    for (const [name, key] of Object.entries(parameters)) {
      keys[key] = [Number(take(name) ?? (name === "k" ? (take("k_0") ?? 1) : 0))];
    }
  }
  return given.size === 0 && !Object.values(keys).flat().some(Number.isNaN) ? keys : undefined;
}

/** Any proj string, as the WKT citation that GDAL reads when there are no codes. */
function citedKeys(definition: string): Keys {
  const globe = `GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]`;
  const proj = definition.replace(/[^ -~]|["|]/g, " ");
  const wkt = `PROJCS["custom",${globe},PROJECTION["custom_proj4"],UNIT["metre",1],EXTENSION["PROJ4","${proj}"]]`;
  return { [KEYS.modelType]: USER_DEFINED, [KEYS.citation]: `ESRI PE String = ${wkt}` };
}

function packKeys(keys: Keys): Tags {
  // Integer keys come out of an object in rising order, as the directory wants them.
  const entries = Object.entries<Keys[number]>({ ...keys, [KEYS.rasterType]: PIXEL_IS_AREA });
  const tags = { GeoKeyDirectory: [1, 1, 0, entries.length], GeoDoubleParams: [] as number[], GeoAsciiParams: "" };
  for (const [key, value] of entries) {
    if (typeof value === "number") {
      tags.GeoKeyDirectory.push(Number(key), 0, 1, value);
    } else if (typeof value === "string") {
      tags.GeoKeyDirectory.push(Number(key), 34737, value.length + 1, tags.GeoAsciiParams.length);
      tags.GeoAsciiParams += `${value}|`;
    } else {
      tags.GeoKeyDirectory.push(Number(key), 34736, 1, tags.GeoDoubleParams.push(value[0]) - 1);
    }
  }
  return tags;
}
