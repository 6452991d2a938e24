import type { Point } from "../geo/projection.js";
import { SettingError } from "../model/errors.js";
import type { Random } from "./random.js";

export type Line = Point[];

/**
 * Roads as a graph. Lines join where they share a vertex. Each straight segment has two lanes, one each way, numbered
 * 2n and 2n + 1.
 */
export class RoadNetwork {
  private readonly vertices: Point[] = [];
  /** For each vertex, the lanes that leave it. */
  private readonly exits: number[][] = [];
  /** For each lane, the vertex at which it starts. */
  private readonly starts: number[] = [];
  private readonly lengths: number[] = [];
  /** For each segment, its length and that of all before it. */
  private readonly reach: number[] = [];

  /** Takes lines in metres, and leaves out the segments with an end that is not `inside`. */
  constructor(lines: Line[], inside: (point: Point) => boolean) {
    const known = new Map<string, number>();
    const vertexAt = (point: Point): number => {
      const key = point.join();
      if (!known.has(key)) {
        known.set(key, this.vertices.push(point) - 1);
        this.exits.push([]);
      }
      return known.get(key) as number;
    };
    for (const line of lines) {
      for (let i = 1; i < line.length; i++) {
        const [from, to] = [line[i - 1], line[i]];
        const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
        if (length === 0 || !inside(from) || !inside(to)) continue;
        for (const vertex of [vertexAt(from), vertexAt(to)]) this.exits[vertex].push(this.starts.push(vertex) - 1);
        this.lengths.push(length);
        this.reach.push(length + (this.reach.at(-1) ?? 0));
      }
    }
    if (this.lengths.length === 0) throw new SettingError("roads", "no road lies within the region");
  }

  lengthOf(lane: number): number {
    return this.lengths[lane >> 1];
  }

  pointOn(lane: number, along: number): Point {
    const [from, to] = [this.vertices[this.starts[lane]], this.vertices[this.starts[lane ^ 1]]];
    const share = along / this.lengthOf(lane);
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  }

  /** A lane, with a chance in proportion to its length. */
  anyLane(random: Random): number {
    const target = random() * this.reach[this.reach.length - 1];
    let [low, high] = [0, this.reach.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.reach[middle] > target) high = middle;
      else low = middle + 1;
    }
    return 2 * low + (random() < 0.5 ? 0 : 1);
  }

  /** Any way on from a lane's end. Only a dead end turns a car back. */
  laneAfter(lane: number, random: Random): number {
    const back = lane ^ 1;
    const exits = this.exits[this.starts[back]];
    const exit = exits[Math.floor(random() * (exits.length - 1))];
    return exit === back ? exits[exits.length - 1] : exit;
  }
}
