import type { Neighbours } from "../index/neighbours.js";
import { Point } from "../index/points.js";
import type { Method } from "./method.js";

/** The value of the nearest reading. */
export class NearestNeighbour implements Method {
  estimate(neighbours: Neighbours): number {
    return neighbours.points.numbers[neighbours.nearest() + Point.Value];
  }
}
