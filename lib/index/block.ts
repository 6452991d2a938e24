import { threadCandidates } from "./candidates.js";
import type { Neighbours } from "./neighbours.js";

const candidates = threadCandidates();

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
    const { first, count, k } = this.neighbours;
    const { list, xs, ys, lags } = candidates;
    const { west, east, south, north } = this;
    let northWest = 0;
    let northEast = 0;
    let southWest = 0;
    let southEast = 0;
    for (let i = first; i < first + count; i++) {
      const row = list[i];
      const x = xs[row];
      const y = ys[row];
      const lag = lags[row];
      const toWest = (x - west) * (x - west);
      const toEast = (x - east) * (x - east);
      const toNorth = (y - north) * (y - north) + lag;
      const toSouth = (y - south) * (y - south) + lag;
      northWest = larger(northWest, toWest + toNorth);
      northEast = larger(northEast, toEast + toNorth);
      southWest = larger(southWest, toWest + toSouth);
      southEast = larger(southEast, toEast + toSouth);
    }
    const slack = count < k ? Infinity : (northWest + northEast + southWest + southEast) * (ALLOWANCE - 1);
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
    if (this.reach < Infinity) {
      const apartX = Math.max(0, west - this.east, this.west - east);
      const apartY = Math.max(0, south - this.north, this.south - north);
      if (apartX * apartX + apartY * apartY > this.reach) return -1;
    }
    if (this.northWest === Infinity) return Infinity;
    const toWest = gapSquared(this.west, west, east);
    const toEast = gapSquared(this.east, west, east);
    const toNorth = gapSquared(this.north, south, north);
    const toSouth = gapSquared(this.south, south, north);
    return larger(
      larger(this.northWest - toWest, this.northEast - toEast) - toNorth,
      larger(this.southWest - toWest, this.southEast - toEast) - toSouth,
    );
  }

  /** Copies the candidates among list[from, to) to `out`, which is `from` or beyond `to`, and returns their end. */
  sift(from: number, to: number, out: number): number {
    candidates.reserve(out + to - from);
    if (this.northWest === Infinity) return this.siftByRadius(from, to, out);
    const { list, xs, ys, lags } = candidates;
    const { west, east, south, north, northWest, northEast, southWest, southEast } = this;
    let end = out;
    for (let i = from; i < to; i++) {
      const row = list[i];
      const x = xs[row];
      const y = ys[row];
      const lag = lags[row];
      const toWest = (x - west) * (x - west);
      const toEast = (x - east) * (x - east);
      const toNorth = (y - north) * (y - north) + lag;
      const toSouth = (y - south) * (y - south) + lag;
      // No branch: the processor could not guess it.
      list[end] = row;
      end +=
        +(toWest + toNorth <= northWest) |
        +(toEast + toNorth <= northEast) |
        +(toWest + toSouth <= southWest) |
        +(toEast + toSouth <= southEast);
    }
    return end;
  }

  private siftByRadius(from: number, to: number, out: number): number {
    const { list, xs, ys } = candidates;
    const { west, east, south, north, reach } = this;
    let end = out;
    for (let i = from; i < to; i++) {
      const row = (list[end] = list[i]);
      end += +(gapSquared(xs[row], west, east) + gapSquared(ys[row], south, north) <= reach);
    }
    return end;
  }
}

/** The squared distance from a number to a range. */
export function gapSquared(at: number, low: number, high: number): number {
  const gap = larger(low - at, 0) + larger(at - high, 0);
  return gap * gap;
}

/** Math.max of finite numbers, to within rounding, but without its branches. */
function larger(a: number, b: number): number {
  return (a + b + Math.abs(a - b)) * 0.5;
}
