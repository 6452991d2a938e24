import type { ContinuousQuery } from "../lib/engine/continuous-query.js";
import { Engine } from "../lib/engine/engine.js";
import { TileMaker } from "../lib/engine/tile-maker.js";
import type { Raster } from "../lib/model/frame.js";
import type { ReadingBatch } from "../lib/model/reading.js";
import { SECOND } from "../lib/model/units.js";
import { parseSettings } from "../lib/settings/declare.js";
import { engineSettings } from "../lib/settings/engine.js";
import { type QuerySettings, querySettings } from "../lib/settings/query.js";
import { median } from "./measure.js";

export const WINDOW_TICKS = 32;
export const SLIDE_TICKS = 4;

/** The job that the peers are given: one tick is a second and weighs as much as a cell. */
export const PLAIN_QUERY = { window: `${WINDOW_TICKS}s`, anisotropy: 1, repeats: "all", dots: 0 };

/** The rows (x, y, tick, value) of a workload whose tick is in [from, to), moved `shift` ticks on. */
export function batchOf(rows: Float64Array, from: number, to: number, shift = 0): ReadingBatch {
  const chosen: number[] = [];
  for (let at = 0; at < rows.length; at += 4) if (rows[at + 2] >= from && rows[at + 2] < to) chosen.push(at);
  const column = (offset: number): Float64Array => Float64Array.from(chosen, (at) => rows[at + offset]);
  const time = column(2).map((tick) => (tick + shift) * SECOND);
  return { count: chosen.length, geographic: false, x: column(0), y: column(1), time, value: column(3) };
}

export function replayEngine(size: number, threads: number, cells = size): Engine {
  return new Engine(
    parseSettings(engineSettings, { extent: [0, 0, size, size], size: cells, clock: "replay", lateness: 0, threads }),
  );
}

/** Has each window made into a raster, which nobody takes. */
export function watchRasters(engine: Engine, settings: QuerySettings): ContinuousQuery {
  const maker = new TileMaker(engine.grid, settings, engine.executor);
  return engine.watch(settings, { run: async (window) => void (await maker.raster(window)), fail: console.error });
}

export interface SlideJob {
  query: object;
  threads: number;
  /** The region's side, and the number of cells along it. */
  size?: number;
  cells?: number;
  runs?: number;
}

/**
 * Times what happens each slide: inserting the last ticks, sealing them, and the whole frame. Every run starts from an
 * emptied index, refilled with the earlier ticks, so only the compiler's work carries over.
 */
export async function timeSlide(
  rows: Float64Array,
  { query, threads, size = 512, cells = size, runs = 15 }: SlideJob,
): Promise<{ ms: number; raster: Raster }> {
  const engine = replayEngine(size, threads, cells);
  const settings = parseSettings(querySettings, { ...PLAIN_QUERY, ...query });
  const earlier = Array.from({ length: WINDOW_TICKS / SLIDE_TICKS }, (_, i) =>
    batchOf(rows, i * SLIDE_TICKS, (i + 1) * SLIDE_TICKS),
  );
  const last = earlier.splice(-1);
  const end = WINDOW_TICKS * SECOND;
  engine.index.fitPanes(end, SLIDE_TICKS * SECOND);
  const times: number[] = [];
  let raster: Raster | undefined;
  const warmUps = Math.ceil(runs / 2);
  for (let run = 0; run < warmUps + runs; run++) {
    engine.reset();
    engine.insert(earlier);
    await engine.withWindow(settings, end, async () => {});
    const began = performance.now();
    engine.insert(last);
    raster = await engine.evaluate(settings, { start: 0, end, closed: true });
    times.push(performance.now() - began);
  }
  await engine.close();
  return { ms: median(times.slice(warmUps)), raster: raster as Raster };
}
