import { Cuboid } from "../index/cuboid.js";
import { type Filter, Sieve } from "../index/filter.js";
import type { Neighbours } from "../index/neighbours.js";
import { Point } from "../index/points.js";
import { type CellVisitor, Search } from "../index/search.js";
import type { Snapshot } from "../index/snapshot.js";
import type { Grid, TileArea } from "../model/grid.js";
import { SECOND } from "../model/units.js";
import type { BandName } from "../settings/query.js";
import type { Interpolation, Method } from "./method.js";
import { Estimator } from "./methods.js";

export type BandCells = { value: Float32Array } & Partial<Record<BandName, Float32Array>>;

/** Estimates the field from one snapshot. A thread that goes from frame to frame passes the same cuboid each time. */
export class Interpolator implements CellVisitor {
  private readonly search: Search;
  private readonly method: Method;
  private readonly estimator: Estimator;
  private readonly centre: number;
  private values: Float32Array = new Float32Array(0);
  private deviations?: Float32Array;
  private distances?: Float32Array;
  private ages?: Float32Array;

  constructor(snapshot: Snapshot, interpolation: Interpolation, cuboid = new Cuboid()) {
    cuboid.open(snapshot, interpolation);
    this.search = new Search(cuboid, interpolation.k, interpolation.radius);
    this.estimator = new Estimator(interpolation);
    this.method = this.estimator.method;
    this.centre = interpolation.centre;
  }

  tile(grid: Grid, area: TileArea, bands: readonly BandName[], mask?: Filter): BandCells {
    const cells = this.startBands(area.columns * area.rows, bands);
    this.search.cover(grid, area, this, mask && new Sieve(mask).cells(grid, area));
    return cells;
  }

  /** Estimates at places given as x, y, x, y, … */
  places(coordinates: ArrayLike<number>, bands: readonly BandName[], mask?: Filter): BandCells {
    const cells = this.startBands(coordinates.length / 2, bands);
    const sieve = mask && new Sieve(mask);
    const wanted = Int32Array.from(cells.value.keys()).filter((i) => {
      const [x, y] = [coordinates[2 * i], coordinates[2 * i + 1]];
      return Number.isFinite(x + y) && (!sieve || sieve.passes(x, y));
    });
    this.search.coverPlaces(coordinates, wanted, this);
    return cells;
  }

  visit(neighbours: Neighbours, cell: number): void {
    this.values[cell] = this.method.estimate(neighbours);
    if (this.deviations) this.deviations[cell] = Math.sqrt(this.estimator.variance(neighbours));
    if (this.distances || this.ages) this.describeNearest(neighbours, cell);
  }

  private describeNearest(neighbours: Neighbours, cell: number): void {
    const { points, x, y } = neighbours;
    const point = neighbours.nearest();
    const dx = points.numbers[point + Point.X] - x;
    const dy = points.numbers[point + Point.Y] - y;
    if (this.distances) this.distances[cell] = Math.sqrt(dx * dx + dy * dy);
    if (this.ages) this.ages[cell] = (this.centre - points.times[point / Point.Count]) / SECOND;
  }

  private startBands(length: number, bands: readonly BandName[]): BandCells {
    const cells = Object.fromEntries(bands.map((name) => [name, new Float32Array(length).fill(NaN)])) as BandCells;
    this.values = cells.value;
    this.deviations = cells.sd;
    this.distances = cells.distance;
    this.ages = cells.age;
    this.estimator.forget();
    return cells;
  }
}
