import { analysisJobs } from "../analysis/jobs.js";
import { Cuboid } from "../index/cuboid.js";
import type { Filter } from "../index/filter.js";
import { countReadings, type Snapshot } from "../index/snapshot.js";
import { type Survey, surveySensors, type Totals, totalsOf } from "../index/survey.js";
import { type BandCells, Interpolator } from "../interpolate/interpolator.js";
import type { Interpolation } from "../interpolate/method.js";
import type { Grid, TileArea } from "../model/grid.js";
import type { BandName } from "../settings/query.js";

/** What all the orders for one frame have in common. */
export interface FrameWork {
  /** Orders with the same key share a thread's view of the snapshot. */
  key: string;
  snapshot: Snapshot;
  interpolation: Interpolation;
  bands: readonly BandName[];
  /** The places that get an estimate. */
  mask?: Filter;
}

const cuboid = new Cuboid();
let current: { key: string; interpolator: Interpolator } | undefined;

function interpolatorFor({ key, snapshot, interpolation }: FrameWork): Interpolator {
  if (current?.key !== key) current = { key, interpolator: new Interpolator(snapshot, interpolation, cuboid) };
  return current.interpolator;
}

/** The kinds of work that leave the event loop. Orders and results are plain data. */
export const jobs = {
  tile: (order: FrameWork & { grid: Grid; area: TileArea }): BandCells =>
    interpolatorFor(order).tile(order.grid, order.area, order.bands, order.mask),

  places: (order: FrameWork & { coordinates: Float64Array }): BandCells =>
    interpolatorFor(order).places(order.coordinates, order.bands, order.mask),

  totals: (order: { snapshot: Snapshot }): Totals => totalsOf(order.snapshot),

  count: (order: { snapshot: Snapshot }): number => countReadings(order.snapshot),

  survey: (order: FrameWork & { most: number }): Survey =>
    surveySensors(order.snapshot, order.interpolation.centre, order.most),

  ...analysisJobs,
};

export type Job = keyof typeof jobs;
export type WorkOrder<Name extends Job> = Parameters<(typeof jobs)[Name]>[0];
export type WorkResult<Name extends Job> = Awaited<ReturnType<(typeof jobs)[Name]>>;

export interface Executor {
  run<Name extends Job>(job: Name, order: WorkOrder<Name>): Promise<WorkResult<Name>>;
  close(): Promise<void>;
}
