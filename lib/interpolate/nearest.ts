import { Point } from "../index/cuboid.js";
import type { Neighbours } from "../index/neighbours.js";
import type { Method } from "./method.js";

/** The value of the nearest reading. */
export class NearestNeighbour implements Method {
  estimate({ cuboid, list, first }: Neighbours): number {
    return cuboid.points[list[first] + Point.Value];
  }
}
