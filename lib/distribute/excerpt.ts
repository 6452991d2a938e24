import type { WorkOrder } from "../execute/jobs.js";
import { threadCandidates } from "../index/candidates.js";
import type { Cuboid } from "../index/cuboid.js";
import { Sieve } from "../index/filter.js";
import { Point } from "../index/points.js";
import { grown, RowBuffer, type Rows } from "../index/rows.js";
import { Search } from "../index/search.js";

/**
 * The search, stopped where it has a block's candidates: what it has gathered by then holds the neighbours of every
 * cell, ties included. The cuboid has already applied the window, the filter and the rule for repeats, so a search
 * among these readings alone finds the same neighbours.
 */
export class Excerpt extends Search {
  private readonly rows = new RowBuffer();
  private taken = new Int32Array(0);

  /** The readings that a tile can need. They are valid until the next call. */
  of({ grid, area, mask }: WorkOrder<"tile">): Rows {
    this.rows.count = 0;
    this.taken.fill(0);
    this.cover(grid, area, { visit() {} }, mask && new Sieve(mask).cells(grid, area));
    return this.rows;
  }

  static open(cuboid: Cuboid, { snapshot, interpolation }: WorkOrder<"tile">): Excerpt {
    cuboid.open(snapshot, interpolation);
    return new Excerpt(cuboid, interpolation.k, interpolation.radius);
  }

  protected override coverFromPoints(...[, , , , from, to]: number[]): void {
    const { list, origins } = threadCandidates();
    const { numbers, times, sensors } = this.neighbours.points;
    const taken = (this.taken = grown(this.taken, sensors.length));
    for (let i = from; i < to; i++) {
      const point = origins[list[i]];
      const row = point >> 2;
      if (taken[row]) continue;
      taken[row] = 1;
      const value = numbers[point + Point.Value];
      this.rows.push(numbers[point + Point.X], numbers[point + Point.Y], times[row], value, sensors[row]);
    }
  }
}
