import { SECOND } from "../model/units.js";

export const AXES = ["x", "y", "z", "t"] as const;
export const [X, Y, Z, T] = [0, 1, 2, 3];

/**
 * Where and when a sample holds: the low and the high end of x, y, z and t in turn. Times are milliseconds since the
 * Unix epoch. An axis that the sample does not name runs from −∞ to ∞, since the sample holds all along it.
 */
export type Span = number[];
export const [START, END] = [2 * T, 2 * T + 1];

export function everywhere(start: number, end = start): Span {
  return [-Infinity, Infinity, -Infinity, Infinity, -Infinity, Infinity, start, end];
}

export function setRange(span: Span, axis: number, one: number, other = one): void {
  span[2 * axis] = Math.min(one, other);
  span[2 * axis + 1] = Math.max(one, other);
}

/** Values of some variables over one span: a line of the wire format. NaN is no value. */
export interface DataRecord {
  names: readonly string[];
  values: readonly number[];
  /** Its times are NaN if none were given. */
  span: Span;
}

/** What x and y are: lengths on a plane, or degrees in either order. */
export type Coordinates = "plane" | "lonlat" | "latlon";

const METRES_PER_DEGREE = 111_195;

/** The current position and time, from which samples are near or far. */
export class Viewpoint {
  /** By axis. NaN is not known. */
  readonly at = new Float64Array(4).fill(NaN);
  /** Set when a distance needed a part of the position that is not known. */
  lost = false;
  private readonly scales = Float64Array.of(1, 1, 1, 1 / SECOND);
  private longitude = -1;

  /** Call this when the position has changed. Degrees become metres, as they measure at the current latitude. */
  measureIn(coordinates: Coordinates | undefined): void {
    if (coordinates !== "lonlat" && coordinates !== "latlon") return;
    const latitude = coordinates === "lonlat" ? Y : X;
    this.longitude = 1 - latitude;
    this.scales[latitude] = METRES_PER_DEGREE;
    this.scales[this.longitude] = METRES_PER_DEGREE * (Math.cos((this.at[latitude] * Math.PI) / 180) || 1);
  }

  /** Longitude and latitude, if x and y are degrees. */
  get degrees(): [lon: number, lat: number] | undefined {
    return this.longitude < 0 ? undefined : [this.at[this.longitude], this.at[1 - this.longitude]];
  }

  /** The square of the distance to a span along some axes, which is 0 inside it. Time counts in seconds. */
  squareDistance(span: Span, axes: readonly number[]): number {
    let sum = 0;
    for (let i = 0; i < axes.length; i++) {
      const axis = axes[i];
      const low = span[2 * axis];
      const high = span[2 * axis + 1];
      const here = this.at[axis];
      if (here >= low && here <= high) continue;
      if (Number.isNaN(here)) {
        if (low > -Infinity) this.lost = true;
        continue;
      }
      let gap = here < low ? low - here : here - high;
      if (axis === this.longitude) gap = Math.min(gap, Math.max(0, 360 - gap - (high - low)));
      gap *= this.scales[axis];
      sum += gap * gap;
    }
    return sum;
  }
}
