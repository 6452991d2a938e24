import type { Viewpoint } from "../index/cuboid.js";
import type { Neighbours } from "../index/neighbours.js";

/** All that decides an estimate, besides the readings. It is plain data, for workers. */
export interface Interpolation extends Viewpoint {
  method: "idw" | "nearest";
  /** Infinity for all. */
  k: number;
  /** Infinity for none. */
  radius: number;
  power: number;
}

/** Turns the neighbours of a place, of which there is at least one, into its value. */
export interface Method {
  estimate(neighbours: Neighbours): number;
}
