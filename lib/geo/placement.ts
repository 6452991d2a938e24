import { InputError } from "../model/errors.js";
import { type Box, type Grid, longerSide, PLAN } from "../model/grid.js";
import { METRES_PER_DEGREE } from "../model/units.js";
import { type Area, areaOf } from "./area.js";
import { boundsOf } from "./bounds.js";
import { definitionOf, projectionOf } from "./crs.js";
import type { Point, Projection } from "./projection.js";
import type { Shape } from "./shape.js";

/** A transverse Mercator has no image for what is much farther from its meridian. */
const MAX_LONGITUDE_REACH = 70;

/**
 * The CRS of some GeoJSON's coordinates, or nothing for degrees. They are degrees unless the grid is a plan, the
 * GeoJSON names a CRS, or its numbers are too large: then they are the grid's metres.
 */
export function planeOf(lines: Point[][], named: string | undefined, gridCrs?: string): string | undefined {
  if (gridCrs === PLAN) return PLAN;
  if (named) return definitionOf(named)?.includes("+proj=longlat") ? undefined : named;
  const within = (most: number): boolean =>
    lines.every((line) => line.every(([x, y]) => Math.abs(x) <= 360.001 && Math.abs(y) <= most));
  if (within(90.001)) return undefined;
  if (!within(180)) return gridCrs ?? PLAN;
  throw new InputError("the GeoJSON has latitudes beyond 90°; its positions must be [longitude, latitude]");
}

function outlinesOf({ features }: Shape): Point[][] {
  return features.flatMap(({ polygons }) => polygons.map(([outer]) => outer));
}

/** Gives a function that lays polygons of a shape on a grid's plane. */
export function placer(shape: Shape, grid: Grid): (polygons: Point[][][]) => Area {
  const plane = planeOf(outlinesOf(shape), shape.crs, grid.crs);
  const projection = projectionOf(grid.crs);
  if (!projection || plane === grid.crs) return areaOf;
  const toDegrees = plane && projectionOf(plane)?.inverse;
  const reach = reachOf(grid, projection);
  // An edge that is straight in degrees bends on the plane. Steps this long follow it to a hundredth of a cell.
  const step = Math.sqrt(grid.cell) / 400;
  const project = (ring: Point[]): Point[] =>
    subdivided(ring, step)
      .map(([lon, lat]) => projection.forward(lon, lat))
      .filter(([x, y]) => Number.isFinite(x + y));
  const place = (rings: Point[][]): Point[][][] =>
    [-360, 0, 360].flatMap((shift) => {
      const [outer, ...holes] = rings.map((ring) => project(clipped(moved(ring, shift), reach)));
      return outer.length < 3 ? [] : [[outer, ...holes.filter((hole) => hole.length >= 3)]];
    });
  const degrees = (ring: Point[]): Point[] => unwrapped(toDegrees ? ring.map(([x, y]) => toDegrees(x, y)) : ring);
  return (polygons) => areaOf(polygons.flatMap((rings) => place(rings.map(degrees))));
}

/** All of a shape, on a grid's plane. */
export function placeShape(shape: Shape, grid: Grid): Area {
  return placer(shape, grid)(shape.features.flatMap(({ polygons }) => polygons));
}

/** The region settings that hold a shape. */
export function regionAround(shape: Shape, crs?: string): { bounds: Box } | { extent: Box; crs: string } {
  const outlines = outlinesOf(shape);
  const plane = planeOf(outlines, shape.crs, crs);
  const boxAround = (rings: Point[][]): Box => areaOf([rings]).box;
  if (plane) return { extent: boxAround(outlines), crs: plane };
  const rings = outlines.map(unwrapped);
  const plain = boxAround(rings);
  const over180 = boxAround(rings.map((ring) => (ring.some(([lon]) => lon < 0) ? moved(ring, 360) : ring)));
  return { bounds: over180[2] - over180[0] < plain[2] - plain[0] - 1e-6 ? over180 : plain };
}

function moved(ring: Point[], east: number): Point[] {
  return east === 0 ? ring : ring.map(([lon, lat]) => [lon + east, lat]);
}

/** The degrees within which a reading can count. What lies beyond may have no image on the plane. */
function reachOf(grid: Grid, projection: Projection): Box {
  const [west, south, east, north] = boundsOf(grid, projection);
  const margin = (1.5 * longerSide(grid)) / METRES_PER_DEGREE;
  const [low, high] = [Math.max(-90, south - margin), Math.min(90, north + margin)];
  if (east - west === 360) return [west, low, east, high];
  const widest = margin / Math.cos((Math.max(-low, high) * Math.PI) / 180);
  const beside = Math.max(1e-3, Math.min(widest, MAX_LONGITUDE_REACH - (east - west) / 2));
  return [west - beside, low, east + beside, high];
}

/** An edge from 179° to −179° takes the short way. One from −180° to 180° goes around the world. */
function unwrapped(ring: Point[]): Point[] {
  let shift = 0;
  const points = ring.map(([lon, lat], i): Point => {
    const jump = i === 0 ? 0 : lon - ring[i - 1][0];
    if (Math.abs(jump) > 180 && Math.abs(jump) < 360) shift -= 360 * Math.sign(jump);
    return [lon + shift, lat];
  });
  return shift === 0 ? points : ring;
}

/** Sutherland and Hodgman's clipping. */
function clipped(ring: Point[], box: Box): Point[] {
  let points = ring;
  for (const [side, bound] of box.entries()) {
    const depth = (point: Point): number => (point[side % 2] - bound) * (side < 2 ? 1 : -1);
    if (points.every((point) => depth(point) >= 0)) continue;
    const kept: Point[] = [];
    points.forEach((to, i, all) => {
      const from = all.at(i - 1) as Point;
      if (depth(from) >= 0 !== depth(to) >= 0) kept.push(between(from, to, depth(from) / (depth(from) - depth(to))));
      if (depth(to) >= 0) kept.push(to);
    });
    points = kept;
  }
  return points;
}

function subdivided(ring: Point[], step: number): Point[] {
  const points: Point[] = [];
  ring.forEach((from, i) => {
    const to = ring[(i + 1) % ring.length];
    const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / step);
    for (let n = 0; n < steps; n++) points.push(between(from, to, n / steps));
  });
  return points;
}

export function between(from: Point, to: Point, share: number): Point {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}
