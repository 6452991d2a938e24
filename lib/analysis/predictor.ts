import { threadCandidates } from "../index/candidates.js";
import { Neighbours } from "../index/neighbours.js";
import { Point, type Points } from "../index/points.js";
import type { Model } from "../interpolate/method.js";
import { Estimator } from "../interpolate/methods.js";

const candidates = threadCandidates();

/** Predicts readings with the very methods that make the maps. */
export class Predictor {
  private readonly neighbours: Neighbours;
  private readonly estimator: Estimator;

  constructor(
    private readonly points: Points,
    private readonly model: Model,
  ) {
    this.neighbours = new Neighbours(points, model.k);
    // Each reading is its own centre, which reaches the method through the neighbours' lags.
    this.estimator = new Estimator({ ...model, centre: NaN });
  }

  /** The kriging variance of the last prediction; NaN without a variogram. */
  get variance(): number {
    return this.estimator.variance(this.neighbours);
  }

  /** The estimate at a reading's place and time, less its value. It is made from the first k of `others`. */
  error(reading: number, others: readonly number[]): number {
    const { neighbours, model } = this;
    const { numbers, times } = this.points;
    const count = Math.min(model.k, others.length);
    candidates.count = 0;
    for (let i = 0; i < count; i++) {
      const point = others[i];
      const depth = (times[point >> 2] - times[reading]) / model.anisotropy;
      numbers[point + Point.Lag] = depth * depth;
      candidates.enter(this.points, point, point + Point.Count, i);
    }
    neighbours.x = numbers[(reading << 2) + Point.X];
    neighbours.y = numbers[(reading << 2) + Point.Y];
    neighbours.choose(0, count);
    // Rounded as in a frame: the bits beyond a Float32 may depend on the order of the neighbours.
    return Math.fround(this.estimator.method.estimate(neighbours)) - Math.fround(numbers[(reading << 2) + Point.Value]);
  }
}
