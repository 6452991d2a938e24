import type { SensorMark } from "../../analysis/network.js";
import type { Finding } from "../../analysis/sensor-check.js";
import type { Executor } from "../../execute/jobs.js";
import { projectionOf } from "../../geo/crs.js";
import { ANONYMOUS, Field } from "../../index/rows.js";
import { bufferOf, type SensorDots } from "../../model/frame.js";
import type { Grid } from "../../model/grid.js";
import type { InterpolationSettings } from "../../settings/query.js";
import { briefFor, snapshotsOf } from "../resolver.js";
import type { PinnedWindow } from "../window.js";

/** A sensor that its neighbours contradict. `x` and `y` are in the grid's CRS; a plan has no `lon` and `lat`. */
export type Suspect = { id: string; x: number; y: number; lon?: number; lat?: number } & Omit<Finding, "mark">;

/** Checks each sensor of a window against its neighbours. */
export async function findSuspects(
  window: PinnedWindow,
  grid: Grid,
  settings: InterpolationSettings,
  executor: Executor,
): Promise<Suspect[]> {
  const { radius, anisotropy } = briefFor(settings, grid, window).base;
  const findings = await executor.run("check", { snapshots: snapshotsOf(window), radius, anisotropy });
  const projection = findings.length > 0 ? projectionOf(grid.crs) : undefined;
  return findings.map(({ mark, ...finding }) => {
    const [, x, y] = mark;
    const place = projection?.inverse(x, y);
    return { id: nameOf(window, mark), x, y, ...(place && { lon: place[0], lat: place[1] }), ...finding };
  });
}

/** Flags the suspects' dots. One that has no dot, as in a sampled network, gets one for the reading that shows it. */
export function markSuspects({ rows, ids, total }: SensorDots, suspects: Suspect[]): SensorDots {
  const number = (dot: number, field: Field): number => rows.readDoubleLE(8 * (dot * Field.Count + field));
  const dots = new Map(ids.map((id, dot) => [id || nameOfPlace(number(dot, Field.X), number(dot, Field.Y)), dot]));
  const missing = suspects.filter(({ id }) => !dots.has(id));
  missing.forEach(({ id }, i) => dots.set(id, ids.length + i));
  const added = Float64Array.from(missing.flatMap(({ x, y, time, value }) => [x, y, time, value]));
  return {
    rows: Buffer.concat([rows, bufferOf(added)]),
    ids: [...ids, ...missing.map(({ id, x, y }) => (id === nameOfPlace(x, y) ? "" : id))],
    total: Math.max(total, ids.length + missing.length),
    flagged: suspects.map(({ id }) => dots.get(id) as number),
  };
}

/** A sensor without an id is named by its place. */
export function nameOf({ parts }: PinnedWindow, [sensor, x, y]: SensorMark): string {
  return sensor === ANONYMOUS ? nameOfPlace(x, y) : parts[0].idOf(sensor);
}

function nameOfPlace(x: number, y: number): string {
  return `${x},${y}`;
}
