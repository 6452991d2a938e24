import type { Point } from "../geo/projection.js";
import { type Line, type Polygon, polygonsOf } from "../raster/rings.js";

// GeoJSON wants longitudes within ±180, and shapes cut there (RFC 7946, 3.1.9). Those given here run on past 180.

const isBeyond = ([lon]: Point): boolean => lon > 180;

function wrapped(line: Line): Line {
  return line.some(isBeyond) ? line.map(([lon, lat]) => [lon - 360, lat]) : line;
}

/** The stretches of a line between its crossings of 180°. */
function stretchesOf(line: Line): Line[] {
  const stretches: Line[] = [[line[0]]];
  for (let i = 1; i < line.length; i++) {
    const [from, to] = [line[i - 1], line[i]];
    if (isBeyond(from) !== isBeyond(to)) {
      const crossing: Point = [180, from[1] + ((180 - from[0]) / (to[0] - from[0])) * (to[1] - from[1])];
      stretches[stretches.length - 1].push(crossing);
      stretches.push([crossing]);
    }
    stretches[stretches.length - 1].push(to);
  }
  return stretches;
}

export function cutLines(lines: Line[]): Line[] {
  return lines.flatMap(stretchesOf).map(wrapped);
}

/** Outer rings must run anticlockwise and holes clockwise. */
export function cutPolygons(polygons: Polygon[]): Polygon[] {
  return polygons.flatMap((polygon) => {
    if (stretchesOf(polygon[0]).length === 1) return [polygon.map(wrapped)];
    const [whole, arcs]: Line[][] = [[], []];
    for (const [first, ...rest] of polygon.map(stretchesOf)) {
      const last = rest.pop();
      if (last) arcs.push([...last, ...first.slice(1)], ...rest);
      else whole.push(first);
    }
    const halves = [false, true].flatMap((beyond) => joined(arcs.filter((arc) => arc.some(isBeyond) === beyond)));
    return polygonsOf([...halves, ...whole].map(wrapped), 1);
  });
}

/** Closes the arcs on one side along the meridian. The nth end from the south leads to the nth start. */
function joined(arcs: Line[]): Line[] {
  const byStart = arcs.toSorted((a, b) => a[0][1] - b[0][1]);
  const byEnd = arcs.toSorted((a, b) => a[a.length - 1][1] - b[b.length - 1][1]);
  const next = new Map(byEnd.map((arc, i) => [arc, byStart[i]]));
  const rings: Line[] = [];
  for (const first of next.keys()) {
    const chain: Line[] = [];
    for (let arc: Line | undefined = first; arc && next.has(arc);) {
      chain.push(arc);
      const following = next.get(arc);
      next.delete(arc);
      arc = following;
    }
    rings.push([...chain.flat(), first[0]]);
  }
  return rings;
}
