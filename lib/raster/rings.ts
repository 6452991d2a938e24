import { signedArea } from "../geo/area.js";
import type { Point } from "../geo/projection.js";

/** A ring is a line whose last point equals its first. */
export type Line = Point[];
/** An outer ring, then its holes. */
export type Polygon = Line[];

/** A line of sight westwards from a hole's westernmost point, and the first ring that it meets. */
interface Ray {
  hole: Line;
  x: number;
  y: number;
  reach: number;
  hit?: Line;
}

/** Sorts rings that never touch into polygons. Outer rings are those whose area has the sign of `outward`. */
export function polygonsOf(rings: Line[], outward: 1 | -1): Polygon[] {
  const owners = new Map<Line | undefined, Polygon | undefined>();
  const polygons: Polygon[] = [];
  const rays: Ray[] = [];
  for (const ring of rings) {
    if (outward * signedArea(ring) > 0) {
      polygons.push([ring]);
      owners.set(ring, polygons.at(-1));
    } else {
      const [x, y] = ring.reduce((west, point) => (point[0] < west[0] ? point : west));
      rays.push({ hole: ring, x, y, reach: -Infinity });
    }
  }
  rays.sort((a, b) => a.y - b.y);
  for (const ring of rings) intercept(ring, rays);
  // A ray meets its polygon's outer ring, or one of its holes that reaches farther west.
  for (const { hole, hit } of rays.sort((a, b) => a.x - b.x)) {
    owners.set(hole, owners.get(hit));
    owners.get(hole)?.push(hole);
  }
  return polygons;
}

/** Shortens the rays, which are in order of y, that cross a ring. */
function intercept(ring: Line, rays: Ray[]): void {
  for (let i = 1; i < ring.length; i++) {
    const [low, high] = ring[i - 1][1] < ring[i][1] ? [ring[i - 1], ring[i]] : [ring[i], ring[i - 1]];
    let first = 0;
    for (let end = rays.length; first < end;) {
      const middle = (first + end) >> 1;
      if (rays[middle].y < low[1]) first = middle + 1;
      else end = middle;
    }
    for (let at = first; at < rays.length && rays[at].y < high[1]; at++) {
      const ray = rays[at];
      const x = low[0] + ((ray.y - low[1]) / (high[1] - low[1])) * (high[0] - low[0]);
      if (ring !== ray.hole && x < ray.x && x > ray.reach) [ray.reach, ray.hit] = [x, ring];
    }
  }
}
