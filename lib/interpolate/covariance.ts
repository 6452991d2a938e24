import type { Variogram, VariogramModel } from "../model/variogram.js";

/** Each model's correlation, by the square of the distance in ranges. */
export const CORRELATIONS: Record<VariogramModel, (squared: number) => number> = {
  spherical: (squared) => (squared < 1 ? 1 - Math.sqrt(squared) * (1.5 - 0.5 * squared) : 0),
  exponential: (squared) => Math.exp(-Math.sqrt(squared)),
  gaussian: (squared) => Math.exp(-squared),
};

/** The covariance that goes with a variogram, scaled so that a reading's own is 1. */
export class Covariance {
  /** What it was divided by. */
  readonly variance: number;
  /** The nugget's share of it. */
  readonly nugget: number;
  private readonly perSquaredRange: number;
  private readonly correlation: (squared: number) => number;

  constructor({ model, sill, range, nugget }: Variogram) {
    this.variance = sill + nugget;
    this.nugget = nugget > 0 ? nugget / this.variance : 0;
    this.perSquaredRange = 1 / (range * range);
    this.correlation = CORRELATIONS[model];
  }

  /** Turns the squared distances in [from, to) into covariances. Two readings never share their nugget. */
  apply(numbers: Float64Array, from: number, to: number): void {
    const { perSquaredRange, correlation } = this;
    const shared = 1 - this.nugget;
    for (let i = from; i < to; i++) numbers[i] = shared * correlation(numbers[i] * perSquaredRange);
  }
}
