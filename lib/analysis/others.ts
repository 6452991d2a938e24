import { ALLOWANCE } from "../index/block.js";
import { Point } from "../index/points.js";
import type { Model } from "../interpolate/method.js";
import type { Seeker } from "./box-tree.js";
import type { Network } from "./network.js";

export type Neighbourhood = Pick<Model, "k" | "radius" | "anisotropy" | "repeats">;

/** Finds the neighbours that a frame would find at a reading's place and time, had its sensor never reported. */
export class Others implements Seeker {
  x = NaN;
  y = NaN;
  time = NaN;
  worst = Infinity;
  absent = -1;
  readonly anisotropy: number;
  readonly reach: number;

  private readonly k: number;
  private found: number[] = [];
  private readonly distances: Float64Array;

  constructor(
    private readonly network: Network,
    private readonly neighbourhood: Neighbourhood,
  ) {
    this.anisotropy = neighbourhood.anisotropy;
    this.reach = neighbourhood.radius ** 2 * ALLOWANCE;
    this.k = neighbourhood.k;
    this.distances = new Float64Array(this.k < Infinity ? this.k + 1 : 0);
  }

  /** Their points: the nearest first, or in no order if k is infinite. */
  near(reading: number): number[] {
    const { points, units, tree } = this.network;
    this.x = points.numbers[(reading << 2) + Point.X];
    this.y = points.numbers[(reading << 2) + Point.Y];
    this.time = points.times[reading];
    this.absent = units[reading];
    this.worst = Infinity;
    this.found = [];
    tree.search(this);
    return this.found;
  }

  visit(site: number, ground: number): void {
    const { network, time } = this;
    const { members, starts } = network.sites;
    const { times } = network.points;
    const before = network.seek(site, time);
    if (this.neighbourhood.repeats === "all") {
      for (let at = before; at < starts[site + 1] && this.offer(members[at], ground);) at++;
      for (let at = before - 1; at >= starts[site] && this.offer(members[at], ground);) at--;
      return;
    }
    const since = before < starts[site + 1] ? time - times[members[before]] : Infinity;
    const until = before > starts[site] ? times[members[before - 1]] - time : Infinity;
    this.offer(members[since < until ? before : network.seek(site, times[members[before - 1]])], ground);
  }

  /** Returns whether readings of the same site that are farther in time could still be neighbours. */
  private offer(reading: number, siteGround: number): boolean {
    const { found, distances, k } = this;
    const { points } = this.network;
    const point = reading << 2;
    const dx = points.numbers[point + Point.X] - this.x;
    const dy = points.numbers[point + Point.Y] - this.y;
    const depth = (points.times[reading] - this.time) / this.anisotropy;
    const distance = dx * dx + dy * dy + depth * depth;
    const { radius } = this.neighbourhood;
    if (distance > this.worst || dx * dx + dy * dy > radius * radius) return siteGround + depth * depth <= this.worst;
    let at = found.push(point) - 1;
    if (k === Infinity) return true;
    for (; at > 0 && (distances[at - 1] - distance || points.compare(found[at - 1], point)) > 0; at--) {
      found[at] = found[at - 1];
      distances[at] = distances[at - 1];
    }
    found[at] = point;
    distances[at] = distance;
    if (found.length > k) found.pop();
    if (found.length === k) this.worst = distances[k - 1] * ALLOWANCE;
    return true;
  }
}
