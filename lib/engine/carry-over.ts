import { projectionOf } from "../geo/crs.js";
import type { GridPaneIndex } from "../index/grid-pane-index.js";
import { ANONYMOUS, forEachRow } from "../index/rows.js";
import { rowsOf } from "../index/subpane.js";
import { BatchBuilder, type ReadingBatch } from "../model/reading.js";

const SLICE = 2048;

/**
 * The readings of an index that no longer changes, for another index to take. Those that came as lon/lat keep their
 * place on Earth, whatever the new plane is.
 */
export function* carryOver(from: GridPaneIndex, to: GridPaneIndex): Generator<ReadingBatch> {
  const samePlane = from.grid.crs === to.grid.crs;
  for (const [sensorType, { ring, held, sensors, geographic }] of from.series) {
    const projection = geographic && !samePlane ? projectionOf(from.grid.crs) : undefined;
    // On the same plane, x and y are exact, where a trip through degrees would not be.
    if (samePlane) to.open(sensorType, geographic);
    const builders = new Map<number, BatchBuilder>();
    const add = (x: number, y: number, time: number, value: number, sensor: number, hold = 0): void => {
      const id = sensor === ANONYMOUS ? undefined : sensors.idOf(sensor);
      const [lon, lat] = projection?.inverse(x, y) ?? [];
      const builder = builders.get(hold) ?? new BatchBuilder(hold || undefined);
      builders.set(hold, builder);
      const place = lon === undefined || lat === undefined ? { x, y } : { lon, lat };
      builder.add({ id, sensorType, time, value, ...place }, 0);
    };
    const take = (): ReadingBatch[] => [...builders.values()].flatMap((builder) => builder.take());

    for (const [i, { x, y, time, value, sensor, hold }] of held.all().entries()) {
      add(x, y, time, value, sensor, hold);
      if (i % SLICE === 0) yield* take();
    }
    for (const subpane of ring.within(-Infinity, Infinity).reverse()) {
      for (let row = 0; row < subpane.count; row += SLICE) {
        forEachRow(rowsOf(subpane), add, row, Math.min(subpane.count, row + SLICE));
        yield* take();
      }
    }
    yield* take();
  }
}

/** A batch that was carried over to an index, as lon/lat again if its readings came so. A log must outlast the plane. */
export function asGiven(batch: ReadingBatch, index: GridPaneIndex): ReadingBatch {
  const wereDegrees = !batch.geographic && index.series.get(batch.sensorType ?? "")?.geographic;
  const projection = wereDegrees && projectionOf(index.grid.crs);
  if (!projection) return batch;
  const places = Array.from(batch.x, (x, i) => projection.inverse(x, batch.y[i]));
  return { ...batch, geographic: true, x: places.map(([lon]) => lon), y: places.map(([, lat]) => lat) };
}
