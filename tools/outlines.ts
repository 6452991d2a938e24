import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Position } from "geojson";
import { feature, mesh } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import { DETAIL_ZOOM, OUTLINE_UNITS, outlinePath, type OutlineTile } from "../nodes/ui-field-map/outline-tiles.js";

/** Points in web Mercator, where the world is the unit square and y runs south. */
type Path = Position[];
type Shapes = Record<keyof OutlineTile, Path[]>;

/** How far past its edge a tile's shapes reach, as a share of its side. The cuts must stay out of sight. */
const MARGIN = 1 / 64;

/** Cuts Natural Earth's coasts and borders into the tiles of the widget's offline base map. */
export async function writeOutlines(folder: string): Promise<void> {
  await mkdir(dirname(join(folder, outlinePath(0, 0, 0))), { recursive: true });
  await writeTiles(folder, await readShapes("10m"), DETAIL_ZOOM);
  await writeTiles(folder, await readShapes("110m"), 0);
}

async function readShapes(scale: string): Promise<Shapes> {
  const text = await readFile(require.resolve(`world-atlas/countries-${scale}.json`), "utf8");
  const world = JSON.parse(text) as Topology<Record<"land" | "countries", GeometryCollection>>;
  const rings = feature(world, world.objects.land).features.flatMap(({ geometry }) =>
    geometry.type === "MultiPolygon" ? geometry.coordinates.flat() : [],
  );
  const lines = mesh(world, world.objects.countries, (a, b) => a !== b).coordinates;
  return {
    land: rings.map(project).map(closeOverPole).flatMap(worldCopies),
    borders: lines.map(project).flatMap(worldCopies),
  };
}

/** A path that crosses 180° goes on past the edge of the world. */
function project(degrees: Position[]): Path {
  let last = degrees[0][0];
  return degrees.map(([lon, lat]) => {
    last = lon + 360 * Math.round((last - lon) / 360);
    return [0.5 + last / 360, 0.5 - Math.asinh(Math.tan((Math.max(lat, -89) * Math.PI) / 180)) / (2 * Math.PI)];
  });
}

/** Antarctica's coast ends a world away from where it starts. Drawn three times over, it has no seam. */
function closeOverPole(ring: Path): Path {
  const turn = Math.round(ring[ring.length - 1][0] - ring[0][0]);
  if (turn === 0) return ring;
  const coast = [-turn, 0, turn].flatMap((shift) => ring.map(([x, y]) => [x + shift, y]));
  return [...coast, [coast[coast.length - 1][0], 2], [coast[0][0], 2]];
}

function worldCopies(path: Path): Path[] {
  const spansWorld = path.some(([x]) => x < -MARGIN) && path.some(([x]) => x > 1 + MARGIN);
  if (spansWorld || path.every(([x]) => x > MARGIN && x < 1 - MARGIN)) return [path];
  return [-1, 0, 1].map((shift) => path.map(([x, y]) => [x + shift, y]));
}

async function writeTiles(folder: string, world: Shapes, zoom: number): Promise<void> {
  const across = 2 ** zoom;
  const strip = ({ land, borders }: Shapes, axis: number, at: number): Shapes => {
    const cut = (paths: Path[], closed: boolean): Path[] =>
      paths
        .map((path) => clip(path, closed, (point) => point[axis] - (at - MARGIN) / across))
        .map((path) => clip(path, closed, (point) => (at + 1 + MARGIN) / across - point[axis]))
        .filter((path) => path.length > 1);
    return { land: cut(land, true), borders: cut(borders, false) };
  };
  for (let x = 0; x < across; x++) {
    const column = strip(world, 0, x);
    for (let y = 0; y < across; y++) {
      const { land, borders } = strip(column, 1, y);
      const encode = (path: Path): number[] =>
        path
          .flatMap((point) => [point[0] * across - x, point[1] * across - y])
          .map((share) => Math.round(share * OUTLINE_UNITS))
          .map((units, at, all) => units - (all[at - 2] ?? 0));
      const tile: OutlineTile = { land: land.map(encode), borders: borders.map(encode) };
      await writeFile(join(folder, outlinePath(zoom, x, y)), JSON.stringify(tile));
    }
  }
}

/** Sutherland–Hodgman against one edge: keeps the part where `depth` is positive. */
function clip(path: Path, closed: boolean, depth: (point: Position) => number): Path {
  const kept: Path = [];
  path.forEach((to, at) => {
    const from = at > 0 || closed ? path[(at + path.length - 1) % path.length] : to;
    const before = depth(from);
    const after = depth(to);
    if (before > 0 !== after > 0) {
      kept.push(from.map((start, axis) => start + ((to[axis] - start) * before) / (before - after)));
    }
    if (after > 0) kept.push(to);
  });
  return kept;
}
