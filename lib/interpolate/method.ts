import type { Viewpoint } from "../index/cuboid.js";
import type { Neighbours } from "../index/neighbours.js";
import type { Variogram } from "../model/variogram.js";

/** All that decides an estimate, besides the readings. It is plain data, for workers. */
export interface Interpolation extends Viewpoint {
  method: "idw" | "nearest" | "kriging";
  /** Infinity for all. */
  k: number;
  /** Infinity for none. */
  radius: number;
  power: number;
  /** For kriging, and for the standard deviation of any method. */
  variogram?: Variogram;
}

/** An interpolation that is tied to no instant. */
export type Model = Omit<Interpolation, "centre">;

/** Turns the neighbours of a place, of which there is at least one, into its value. */
export interface Method {
  estimate(neighbours: Neighbours): number;
}
