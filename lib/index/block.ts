import { Point } from "./cuboid.js";
import type { Neighbours } from "./neighbours.js";

/** Far more than rounding can move a squared distance. Fixed stations put readings exactly on a bound. */
export const ALLOWANCE = 1 + 1e-9;

/**
 * A rectangle of places, and the test of whether a point can be a neighbour of any of them.
 *
 * The difference between two points' squared distances is linear in the place. So a point that is farther than each
 * of k pivots at all four corners is farther than each of them everywhere between.
 */
export class Block {
  west = NaN;
  east = NaN;
  south = NaN;
  north = NaN;
  /** At each corner, the squared distance of the farthest pivot; Infinity without k pivots. */
  northWest = NaN;
  northEast = NaN;
  southWest = NaN;
  southEast = NaN;
  /** The squared radius, with allowance. */
  private readonly reach: number;

  constructor(
    private readonly neighbours: Neighbours,
    private readonly radius: number,
  ) {
    this.reach = radius * radius * ALLOWANCE;
  }

  /** Points the neighbours at the middle, to find pivots: points that are within the radius of the whole block. */
  aim(): boolean {
    const { neighbours, west, east, south, north } = this;
    const [width, height] = [east - west, north - south];
    const inner = this.radius / ALLOWANCE - (Math.sqrt(width * width + height * height) / 2) * ALLOWANCE;
    neighbours.x = west + width / 2;
    neighbours.y = south + height / 2;
    neighbours.reach = inner * inner;
    neighbours.count = 0;
    return inner > 0 && neighbours.k < Infinity;
  }

  /** Takes the neighbours as pivots. */
  bound(): void {
    const { list, first, count, k, cuboid } = this.neighbours;
    const { points } = cuboid;
    const { west, east, south, north } = this;
    let northWest = count < k ? Infinity : 0;
    let [northEast, southWest, southEast] = [northWest, northWest, northWest];
    // The farthest pivots go first, so that the maxima seldom change.
    for (let i = first + count - 1; i >= first; i--) {
      const point = list[i];
      const x = points[point + Point.X];
      const y = points[point + Point.Y];
      const lag = points[point + Point.Lag];
      const toWest = (x - west) * (x - west);
      const toEast = (x - east) * (x - east);
      const toNorth = (y - north) * (y - north) + lag;
      const toSouth = (y - south) * (y - south) + lag;
      if (toWest + toNorth > northWest) northWest = toWest + toNorth;
      if (toEast + toNorth > northEast) northEast = toEast + toNorth;
      if (toWest + toSouth > southWest) southWest = toWest + toSouth;
      if (toEast + toSouth > southEast) southEast = toEast + toSouth;
    }
    const slack = (northWest + northEast + southWest + southEast) * (ALLOWANCE - 1);
    this.northWest = northWest + slack;
    this.northEast = northEast + slack;
    this.southWest = southWest + slack;
    this.southEast = southEast + slack;
  }

  /** No candidate is farther than this from the block on the ground. */
  get range(): number {
    const bound = Math.max(this.northWest, this.northEast, this.southWest, this.southEast);
    return Math.sqrt(Math.min(bound, this.reach));
  }

  /** The greatest lag with which a point in a box can be a candidate; negative if none can. */
  lagRoom(west: number, east: number, south: number, north: number): number {
    const apartX = Math.max(0, west - this.east, this.west - east);
    const apartY = Math.max(0, south - this.north, this.south - north);
    if (apartX * apartX + apartY * apartY > this.reach) return -1;
    const toWest = gapSquared(this.west, west, east);
    const toEast = gapSquared(this.east, west, east);
    const toNorth = gapSquared(this.north, south, north);
    const toSouth = gapSquared(this.south, south, north);
    return Math.max(
      Math.max(this.northWest - toWest, this.northEast - toEast) - toNorth,
      Math.max(this.southWest - toWest, this.southEast - toEast) - toSouth,
    );
  }

  /** Copies the candidates among list[from, to) to `out`, which is `from` or beyond `to`, and returns their end. */
  sift(from: number, to: number, out: number): number {
    const list = this.neighbours.reserve(out + to - from);
    const { points } = this.neighbours.cuboid;
    const { west, east, south, north, northWest, northEast, southWest, southEast } = this;
    let end = out;
    for (let i = from; i < to; i++) {
      const point = list[i];
      const x = points[point + Point.X];
      const y = points[point + Point.Y];
      const lag = points[point + Point.Lag];
      const toWest = (x - west) * (x - west);
      const toEast = (x - east) * (x - east);
      const toNorth = (y - north) * (y - north) + lag;
      const toSouth = (y - south) * (y - south) + lag;
      // No branch: the processor could not guess it.
      list[end] = point;
      end +=
        +(toWest + toNorth <= northWest) |
        +(toEast + toNorth <= northEast) |
        +(toWest + toSouth <= southWest) |
        +(toEast + toSouth <= southEast);
    }
    return this.range ** 2 * ALLOWANCE < this.reach ? end : this.siftByRadius(out, end);
  }

  private siftByRadius(from: number, to: number): number {
    const { list, cuboid } = this.neighbours;
    const { points } = cuboid;
    const { west, east, south, north, reach } = this;
    let end = from;
    for (let i = from; i < to; i++) {
      const point = (list[end] = list[i]);
      end += +(gapSquared(points[point + Point.X], west, east) + gapSquared(points[point + Point.Y], south, north) <= reach);
    }
    return end;
  }
}

/** The squared distance from a number to a range. */
export function gapSquared(at: number, low: number, high: number): number {
  const [below, above] = [low - at, at - high];
  const gap = (below + Math.abs(below) + (above + Math.abs(above))) / 2;
  return gap * gap;
}
