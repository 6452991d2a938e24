import { Point, type Points } from "../index/points.js";
import { factorise, solve, triangle } from "./cholesky.js";
import type { Covariance } from "./covariance.js";

/** Added to the diagonal. Readings in one place then share their weight, and no matrix is singular. */
const JITTER = 1e-10;

/** The ordinary kriging system of one set of neighbours, factorised once for all the places that have that set. */
export class KrigingSystem {
  count = 0;
  /** The neighbours, in the order of their content. */
  readonly members: Int32Array;
  /** Of the last estimate, as a share of a reading's variance. */
  variance = NaN;

  /** The factor L of the covariances, then the rows L⁻¹1 and L⁻¹(values − mean). */
  private readonly matrix: Float64Array;
  /** The generalised least-squares mean of the values, and the reciprocal of its variance. */
  private mean = NaN;
  private precision = NaN;

  constructor(
    private readonly covariance: Covariance,
    private readonly anisotropy: number,
    capacity: number,
  ) {
    this.members = new Int32Array(capacity);
    this.matrix = new Float64Array(triangle(capacity + 2));
  }

  /** Sets up the system of the first `count` members. */
  build({ numbers, times }: Points, count: number): void {
    const { members, matrix } = this;
    const perAnisotropy = 1 / this.anisotropy;
    const ones = triangle(count);
    const values = triangle(count + 1);
    // Relative to one of them, constant values come out exactly, and large ones lose no digits.
    const base = numbers[members[0] + Point.Value];
    for (let row = 0, at = 0; row < count; row++) {
      const point = members[row];
      const x = numbers[point + Point.X];
      const y = numbers[point + Point.Y];
      const time = times[point >> 2];
      for (let column = 0; column <= row; column++) {
        const other = members[column];
        const dx = numbers[other + Point.X] - x;
        const dy = numbers[other + Point.Y] - y;
        const depth = (times[other >> 2] - time) * perAnisotropy;
        matrix[at++] = dx * dx + dy * dy + depth * depth;
      }
      matrix[ones + row] = 1;
      matrix[values + row] = numbers[point + Point.Value] - base;
    }
    this.covariance.apply(matrix, 0, ones);
    for (let row = 1; row <= count; row++) matrix[triangle(row) - 1] = 1 + JITTER;
    factorise(matrix, count);

    let precision = 0;
    let sum = 0;
    for (let i = 0; i < count; i++) {
      precision += matrix[ones + i] * matrix[ones + i];
      sum += matrix[ones + i] * matrix[values + i];
    }
    const mean = sum / precision;
    for (let i = 0; i < count; i++) matrix[values + i] -= mean * matrix[ones + i];
    this.count = count;
    this.mean = base + mean;
    this.precision = precision;
  }

  /** The estimate at a place. `scratch` has room for a number per member. */
  estimate({ numbers }: Points, x: number, y: number, scratch: Float64Array): number {
    const { members, matrix, count } = this;
    let coincident = 0;
    let coincidentSum = 0;
    for (let i = 0; i < count; i++) {
      const point = members[i];
      const dx = numbers[point + Point.X] - x;
      const dy = numbers[point + Point.Y] - y;
      if ((scratch[i] = dx * dx + dy * dy + numbers[point + Point.Lag]) > 0) continue;
      coincident++;
      coincidentSum += numbers[point + Point.Value];
    }
    this.covariance.apply(scratch, 0, count);
    if (coincident > 0) {
      // Kriging is exact. Readings in one place differ by the nugget alone, and that is all the doubt there is.
      this.variance = this.covariance.nugget * (1 - 1 / coincident);
      return coincidentSum / coincident;
    }
    solve(matrix, count, scratch);
    const ones = triangle(count);
    const residuals = triangle(count + 1);
    let departure = 0;
    let explained = 0;
    let weightOfMean = 1;
    for (let i = 0; i < count; i++) {
      const term = scratch[i];
      departure += term * matrix[residuals + i];
      explained += term * term;
      weightOfMean -= term * matrix[ones + i];
    }
    this.variance = Math.max(0, 1 - explained + (weightOfMean * weightOfMean) / this.precision);
    return this.mean + departure;
  }
}
