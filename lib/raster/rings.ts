import type { Point } from "../geo/projection.js";

/** A ring is a line whose last point equals its first. */
export type Line = Point[];
/** An outer ring, then its holes. */
export type Polygon = Line[];

/** Positive for a ring that runs anticlockwise when y points up. */
export function signedArea(ring: Line): number {
  const [x, y] = ring[0];
  let sum = 0;
  for (let i = 2; i < ring.length; i++) {
    sum += (ring[i - 1][0] - x) * (ring[i][1] - y) - (ring[i][0] - x) * (ring[i - 1][1] - y);
  }
  return sum / 2;
}

function contains(ring: Line, [x, y]: Point): boolean {
  let inside = false;
  for (let i = 1; i < ring.length; i++) {
    const [a, b] = [ring[i - 1], ring[i]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) / (b[1] - a[1])) * (b[0] - a[0])) inside = !inside;
  }
  return inside;
}

function boxOf(ring: Line): number[] {
  let [left, low, right, high] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of ring) {
    [left, right, low, high] = [Math.min(left, x), Math.max(right, x), Math.min(low, y), Math.max(high, y)];
  }
  return [left, low, right, high];
}

/** Sorts rings that never touch into polygons. Outer rings are those whose area has the sign of `outward`. */
export function polygonsOf(rings: Line[], outward: 1 | -1): Polygon[] {
  const sized = rings.map((ring) => ({ ring, area: outward * signedArea(ring) }));
  const shells = sized
    .filter(({ area }) => area > 0)
    .sort((a, b) => a.area - b.area)
    .map(({ ring }) => ({ box: boxOf(ring), polygon: [ring] }));
  for (const { ring } of sized.filter(({ area }) => area < 0)) {
    const [x, y] = ring[0];
    const around = shells.filter(({ box }) => x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3]);
    // The largest is the costly one to test, and by then the only one left.
    around.find(({ polygon }, i) => i === around.length - 1 || contains(polygon[0], ring[0]))?.polygon.push(ring);
  }
  return shells.map(({ polygon }) => polygon).reverse();
}
