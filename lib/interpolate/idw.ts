import { threadCandidates } from "../index/candidates.js";
import type { Neighbours } from "../index/neighbours.js";
import type { Interpolation, Method } from "./method.js";

const candidates = threadCandidates();

/** Spatio-temporal inverse distance weighting (st-IDW). */
export class InverseDistance implements Method {
  private readonly power: number;

  constructor({ power }: Interpolation) {
    this.power = power;
  }

  /**
   * The neighbours come in no order, and a sum's last bits depend on the order. That hardly ever shows in a Float32.
   * Where it could, they are added up again in the order of their distance, so the bytes are always the same.
   */
  estimate(neighbours: Neighbours): number {
    const { first, count } = neighbours;
    const { list, values, distances } = candidates;
    const { power } = this;
    let sum = 0;
    let size = 0;
    let total = 0;
    for (let i = 0; i < count; i++) {
      const weight = power === 2 ? 1 / distances[i] : raised(1 / distances[i], power);
      const term = weight * values[list[first + i]];
      sum += term;
      size += Math.abs(term);
      total += weight;
    }
    const mean = sum / total;
    const doubt = (size / total) * (count + 1000) * 2e-15;
    const certain = total > 1e-200 && total < 1e200 && Math.fround(mean - doubt) === Math.fround(mean + doubt);
    return certain ? mean : this.estimateInOrder(neighbours);
  }

  private estimateInOrder(neighbours: Neighbours): number {
    neighbours.sort();
    const { first, count } = neighbours;
    const { list, values, distances } = candidates;
    let sum = 0;
    let total = 0;
    for (let i = 0; i < count; i++) {
      // Relative to the nearest, no weight can overflow. At distance 0, only the readings there weigh anything.
      const weight = distances[i] > 0 ? raised(distances[0] / distances[i], this.power) : 1;
      sum += weight * values[list[first + i]];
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
