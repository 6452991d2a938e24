import { Point } from "../index/points.js";
import type { Model } from "../interpolate/method.js";
import type { Network } from "./network.js";
import { Others } from "./others.js";
import { Predictor } from "./predictor.js";
import { fingerprint, quantile, sampleOf } from "./readings.js";
import { remembering } from "./remember.js";

export const WITNESSES = 256;
export const MAX_TRIAL_K = 32;

/** A sample of a window's readings, on which models are tried. A trial is a place in `readings`. */
export class Trials {
  /** Those that have a neighbour. */
  readonly readings: number[];
  /** A sensor's errors go together, so its trials have one witness, in this window and the next. */
  readonly witnesses: number[];
  /** Each trial's neighbours, by anisotropy. */
  private readonly others = remembering((anisotropy: number) => {
    const others = new Others(this.network, { ...this.base, k: MAX_TRIAL_K, anisotropy });
    return this.readings.map((reading) => others.near(reading));
  });
  /** Those of them that come before it in a random order. */
  private readonly earlier = remembering((anisotropy: number) => {
    const turn = (reading: number): number => fingerprint(this.network.points, reading) % 2 ** 26;
    return this.others(anisotropy).map((others, trial) => {
      const own = turn(this.readings[trial]);
      return others.filter((point) => turn(point >> 2) < own);
    });
  });

  /** Every model has the radius and the rule for repeats of `base`. */
  constructor(
    readonly network: Network,
    private readonly base: Model,
    most: number,
  ) {
    const nearest = new Others(network, { ...base, k: 1 });
    this.readings = sampleOf(network.points, most).filter((reading) => nearest.near(reading).length > 0);
    const ofUnit = new Map<number, number>();
    this.witnesses = this.readings.map((reading) => {
      const unit = network.units[reading];
      if (!ofUnit.has(unit)) ofUnit.set(unit, (network.hashOfSquare(reading) >>> 16) % WITNESSES);
      return ofUnit.get(unit) as number;
    });
  }

  squaredErrors(model: Model): Float64Array {
    const predictor = new Predictor(this.network.points, model);
    return Float64Array.from(
      this.others(model.anisotropy),
      (others, i) => predictor.error(this.readings[i], others) ** 2,
    );
  }

  /**
   * Each trial's part of −2 log likelihood, at the sill that suits the window best. The readings are put in a random
   * order, and each is kriged from those before it (Vecchia's approximation). Unlike the squared error, this judges the
   * variance as well, and at many distances, so it tells variograms apart with far fewer sensors.
   */
  deviances(model: Model): Float64Array {
    const { squares, variances, ratio } = this.krige(model, this.earlier(model.anisotropy));
    return variances.map((variance, trial) =>
      variance * ratio > 0 ? Math.log(variance * ratio) + squares[trial] / (variance * ratio) : 0,
    );
  }

  /** By how much a model's squared errors exceed its kriging variances, on average; NaN if nothing shows it. */
  varianceRatio(model: Model): number {
    return this.krige(model, this.others(model.anisotropy)).ratio;
  }

  /** The usual space-time distance to the neighbour of a rank, from 1, or to the last if there are fewer. */
  distanceTo(rank: number): number {
    const { numbers, times } = this.network.points;
    const distances = this.others(this.base.anisotropy).map((others, trial) => {
      const [from, to] = [this.readings[trial] << 2, others[Math.min(rank, others.length) - 1]];
      const [dx, dy] = [Point.X, Point.Y].map((axis) => numbers[to + axis] - numbers[from + axis]);
      return Math.hypot(dx, dy, (times[to >> 2] - times[from >> 2]) / this.base.anisotropy);
    });
    const apart = distances.filter((distance) => distance > 0);
    return quantile(apart, 0.5);
  }

  private krige(
    model: Model,
    neighbours: number[][],
  ): { squares: Float64Array; variances: Float64Array; ratio: number } {
    const predictor = new Predictor(this.network.points, model);
    const squares = new Float64Array(neighbours.length);
    const variances = new Float64Array(neighbours.length);
    let [sum, count] = [0, 0];
    neighbours.forEach((others, trial) => {
      if (others.length === 0) return;
      squares[trial] = predictor.error(this.readings[trial], others) ** 2;
      variances[trial] = predictor.variance;
      if (variances[trial] > 0) [sum, count] = [sum + squares[trial] / variances[trial], count + 1];
    });
    return { squares, variances, ratio: sum / count };
  }
}
