import type { Neighbours } from "../index/neighbours.js";
import { InverseDistance } from "./idw.js";
import { OrdinaryKriging } from "./kriging.js";
import type { Interpolation, Method } from "./method.js";
import { NearestNeighbour } from "./nearest.js";

const METHODS: Record<Interpolation["method"], new (interpolation: Interpolation) => Method> = {
  idw: InverseDistance,
  nearest: NearestNeighbour,
  kriging: OrdinaryKriging,
};

/** An interpolation's method. With a variogram, kriging says how far off its estimates may be, whatever the method. */
export class Estimator {
  readonly method: Method;
  private readonly kriging?: OrdinaryKriging;

  constructor(interpolation: Interpolation) {
    const method = (this.method = new METHODS[interpolation.method](interpolation));
    this.kriging =
      method instanceof OrdinaryKriging ? method : interpolation.variogram && new OrdinaryKriging(interpolation);
  }

  /** Of the method's last estimate, which had these neighbours; NaN without a variogram. */
  variance(neighbours: Neighbours): number {
    if (this.kriging !== this.method) this.kriging?.estimate(neighbours);
    return this.kriging?.variance ?? NaN;
  }

  /** To be called when the points may have been numbered anew. */
  forget(): void {
    this.kriging?.forget();
  }
}
