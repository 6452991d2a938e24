import { Point } from "../index/cuboid.js";
import type { Neighbours } from "../index/neighbours.js";
import type { Interpolation, Method } from "./method.js";

/** Spatio-temporal inverse distance weighting (st-IDW). */
export class InverseDistance implements Method {
  private readonly power: number;

  constructor({ power }: Interpolation) {
    this.power = power;
  }

  estimate({ cuboid, list, first, count, distances }: Neighbours): number {
    const { points } = cuboid;
    const { power } = this;
    const least = distances[0];
    let sum = 0;
    let total = 0;
    for (let i = 0; i < count; i++) {
      // Relative to the nearest, no weight can overflow. At distance 0, only the readings there weigh anything.
      const ratio = distances[i] > 0 ? least / distances[i] : 1;
      const weight = power === 2 ? ratio : raised(ratio, power);
      sum += weight * points[list[first + i] + Point.Value];
      total += weight;
    }
    return sum / total;
  }
}

/** The root of `squared`, to a power. Math.pow is slow, and the usual powers are whole or end in .5. */
function raised(squared: number, power: number): number {
  const halves = 2 * power;
  if (halves !== (halves | 0)) return Math.exp(Math.log(squared) * (power / 2));
  let result = halves & 2 ? Math.sqrt(squared) : 1;
  if (halves & 1) result *= Math.sqrt(Math.sqrt(squared));
  for (let left = halves >> 2; left > 0; left--) result *= squared;
  return result;
}
