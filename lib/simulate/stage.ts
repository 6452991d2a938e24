import type { Point } from "../geo/projection.js";
import type { Box } from "../model/grid.js";
import { METRES_PER_DEGREE } from "../model/units.js";
import { coastAt, DAIICHI } from "./fukushima.js";

/**
 * The rectangle on which a simulation plays, in metres from its south-west corner. Degrees are scaled as at its middle
 * latitude, which is true enough for a made-up world and costs nothing per reading.
 */
export class Stage {
  readonly width: number;
  readonly height: number;
  /** Where the plume starts unless the user says. */
  readonly source: Point;
  /** Metres per unit of the region's coordinates. */
  private readonly scale: Point;
  private readonly middle: number;
  private readonly coastal: boolean;

  constructor(
    readonly box: Box,
    readonly geographic: boolean,
  ) {
    const [west, south, east, north] = box;
    const span = east - west + (east < west ? 360 : 0);
    const shrink = Math.cos(((south + north) * Math.PI) / 360);
    this.scale = geographic ? [METRES_PER_DEGREE * shrink, METRES_PER_DEGREE] : [1, 1];
    this.middle = west + span / 2;
    this.width = span * this.scale[0];
    this.height = (north - south) * this.scale[1];
    this.coastal = geographic && this.holds(this.toMetres(DAIICHI));
    this.source = this.coastal ? this.toMetres(DAIICHI) : [0.85 * this.width, 0.4 * this.height];
  }

  holds([x, y]: Point): boolean {
    const slack = 1e-6;
    return x >= -slack && x <= this.width + slack && y >= -slack && y <= this.height + slack;
  }

  /** From the region's coordinates: lon/lat, or x/y on a plan. */
  toMetres([a, b]: Point): Point {
    const turns = this.geographic ? Math.round((this.middle - a) / 360) : 0;
    return [(a + 360 * turns - this.box[0]) * this.scale[0], (b - this.box[1]) * this.scale[1]];
  }

  /** To the region's coordinates, rounded as a sensor would report them: to about 10 cm, or 1 mm on a plan. */
  fromMetres([x, y]: Point): Point {
    const [a, b] = [this.box[0] + x / this.scale[0], this.box[1] + y / this.scale[1]];
    const steps = this.geographic ? 1e6 : 1e3;
    const wrapped = this.geographic && a > 180 ? a - 360 : a;
    return [Math.round(wrapped * steps) / steps, Math.round(b * steps) / steps];
  }

  /** Stretches the unit square over the land. Only the coast by the Daiichi plant is known; elsewhere all is land. */
  onLand(across: number, up: number): Point {
    const y = up * this.height;
    if (!this.coastal) return [across * this.width, y];
    const lat = this.box[1] + y / this.scale[1];
    const [coast] = this.toMetres([coastAt(lat), lat]);
    return [across * Math.max(0, Math.min(this.width, coast)), y];
  }
}
