import { InputError } from "../model/errors.js";
import type { Point } from "./projection.js";

const MAX_CORNERS = 2_000_000;
const MAX_DEPTH = 16;

export interface ShapeFeature {
  id?: string | number;
  properties: Record<string, unknown>;
  /** Each is an outer ring and then its holes. */
  polygons: Point[][][];
}

/** The polygons of some GeoJSON. */
export interface Shape {
  /** An EPSG code, if the GeoJSON names one in the older way that GDAL writes. */
  crs?: string;
  features: ShapeFeature[];
}

/** A shape, or the path of its file. */
export type ShapeSource = Shape | string;

export type Json = Partial<Record<string, unknown>> | null | undefined;

/** Takes GeoJSON or its text. Points and lines in it are left out. Throws an InputError. */
export function readShape(given: unknown): Shape {
  const root = (typeof given === "string" ? parseJson(given) : given) as Json;
  let corners = 0;
  const ringOf = (ring: unknown): Point[] => {
    const points = listIn(ring, "a ring").map(pointOf);
    if (points.length < 3) throw new InputError("the GeoJSON has a ring of fewer than three corners");
    if ((corners += points.length) <= MAX_CORNERS) return points;
    throw new InputError(`the GeoJSON is over the limit of ${MAX_CORNERS.toLocaleString("en")} corners`);
  };
  const polygonOf = (rings: unknown): Point[][] => listIn(rings, "a polygon").map(ringOf);
  const polygonsOf = (geometry: Json): Point[][][] => {
    if (geometry?.type === "Polygon") return [polygonOf(geometry.coordinates)];
    return geometry?.type === "MultiPolygon" ? listIn(geometry.coordinates, "a multipolygon").map(polygonOf) : [];
  };
  const features = featuresIn(root)
    .map((feature): ShapeFeature => ({
      ...(["string", "number"].includes(typeof feature?.id) && { id: feature?.id as string | number }),
      properties: typeof feature?.properties === "object" ? { ...feature.properties } : {},
      polygons: geometriesIn(feature?.geometry as Json)
        .flatMap(polygonsOf)
        .filter((rings) => rings.length > 0),
    }))
    .filter(({ polygons }) => polygons.length > 0);
  if (features.length === 0) throw new InputError("the GeoJSON holds no Polygon or MultiPolygon");
  return { crs: crsOf(root), features };
}

export function crsOf(root: Json): string | undefined {
  const { name } = ((root?.crs as Json)?.properties ?? {}) as { name?: unknown };
  const code = typeof name === "string" && /EPSG:(?:[\d.]*:)?(\d+)$/i.exec(name)?.[1];
  return code ? `EPSG:${code}` : undefined;
}

/** The objects of a feature collection; or a lone feature or geometry, as one. */
export function featuresIn(root: Json): Json[] {
  if (root?.type === "FeatureCollection") return listIn(root.features, "a collection") as Json[];
  return [root?.type === "Feature" ? root : { geometry: root }];
}

/** A geometry, or those in a collection of them. */
export function geometriesIn(geometry: Json, depth = 0): Json[] {
  if (depth > MAX_DEPTH) throw new InputError(`the GeoJSON is nested deeper than the limit of ${MAX_DEPTH}`);
  if (geometry?.type !== "GeometryCollection") return [geometry];
  return listIn(geometry.geometries, "a collection").flatMap((member) => geometriesIn(member as Json, depth + 1));
}

/** A feature's property of that name in any case, or else its id. */
export function nameOf(feature: Json | ShapeFeature, property = "name"): string | undefined {
  const entries = Object.entries(feature?.properties ?? {});
  const valueOf = (key: string): unknown => entries.find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  const names = [valueOf(property), feature?.id, valueOf("id")];
  return names.find((name) => typeof name === "number" || (name && typeof name === "string"))?.toString();
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be any file's.
    throw new InputError("the GeoJSON is not valid JSON");
  }
}

export function listIn(list: unknown, what: string): unknown[] {
  if (Array.isArray(list)) return list;
  throw new InputError(`the GeoJSON has ${what} that is not a list`);
}

export function pointOf(position: unknown): Point {
  const [x, y] = listIn(position, "a position");
  if (Number.isFinite(x) && Number.isFinite(y)) return [x, y] as Point;
  throw new InputError("the GeoJSON has a position that is not two numbers");
}
