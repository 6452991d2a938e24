import type { Point } from "../geo/projection.js";
import type { Line } from "./network.js";
import type { Random } from "./random.js";
import type { Stage } from "./stage.js";

interface RoadPattern {
  /** The gaps between junctions along the region's longer side. */
  blocks: number;
  /** The chance that neighbouring junctions are joined, and that a block has a road across it. */
  joined: number;
  crossed: number;
  /** How many times a road is halved and bent. */
  bends: number;
}

/** Country roads with wide gaps between them, and a city's streets: the two kinds of network in Whittier et al. */
export const ROAD_PATTERNS: ReadonlyMap<string, RoadPattern> = new Map([
  ["sparse", { blocks: 10, joined: 0.85, crossed: 0.3, bends: 3 }],
  ["dense", { blocks: 60, joined: 0.92, crossed: 0.03, bends: 0 }],
]);

const JUNCTION_SCATTER = 0.7;
const BEND = 0.3;

/** Roads between the junctions of a shaken lattice that covers the stage's land. */
export function generateRoads(stage: Stage, { blocks, joined, crossed, bends }: RoadPattern, random: Random): Line[] {
  const block = Math.max(stage.width, stage.height) / blocks;
  const [columns, rows] = [stage.width, stage.height].map((side) => Math.max(1, Math.round(side / block)));
  const shaken = (step: number, steps: number): number => step / steps + ((random() - 0.5) * JUNCTION_SCATTER) / steps;
  const junctions = Array.from({ length: rows + 1 }, (_, row) =>
    Array.from({ length: columns + 1 }, (_, column): Point => [shaken(column, columns), shaken(row, rows)]),
  );

  const wind = (from: Point, to: Point, depth: number): Line => {
    if (depth === 0) return [from, to];
    const aside = (random() - 0.5) * BEND;
    const middle: Point = [
      (from[0] + to[0]) / 2 - (to[1] - from[1]) * aside,
      (from[1] + to[1]) / 2 + (to[0] - from[0]) * aside,
    ];
    return [...wind(from, middle, depth - 1), ...wind(middle, to, depth - 1).slice(1)];
  };

  const roads: Line[] = [];
  const join = (from: Point | undefined, to: Point | undefined, chance: number): void => {
    if (from && to && random() < chance) roads.push(wind(from, to, bends));
  };
  junctions.forEach((here, row) => {
    const above = junctions.at(row + 1) ?? [];
    here.forEach((junction, column) => {
      join(junction, here[column + 1], joined);
      join(junction, above[column], joined);
      if (random() < 0.5) join(junction, above[column + 1], crossed);
      else join(here[column + 1], above[column], crossed);
    });
  });
  // What strays over an edge is mirrored back, so that no road runs straight along it.
  const mirrored = (share: number): number => 1 - Math.abs(1 - Math.abs(share));
  return roads.map((road) => road.map(([across, up]) => stage.onLand(mirrored(across), mirrored(up))));
}
