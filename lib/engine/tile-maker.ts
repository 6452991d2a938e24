import { randomUUID } from "node:crypto";
import type { Executor, FrameWork } from "../execute/jobs.js";
import type { Filter } from "../index/filter.js";
import { SettingError } from "../model/errors.js";
import { type Bands, bufferOf, type FrameHeader, type Raster, type SensorDots, type Tile } from "../model/frame.js";
import type { Grid, TileArea } from "../model/grid.js";
import { tilesOf } from "../raster/tiles.js";
import { GridUnion } from "../raster/union.js";
import type { QuerySettings } from "../settings/query.js";
import { maskFilter, readingFilter } from "./filters.js";
import { describeInterpolation, interpolationFor } from "./interpolation.js";
import { countFiltered, type Part, type PinnedWindow } from "./window.js";

const MAX_RASTER_BYTES = 2 ** 30;
/** Some minutes of one core. */
const MAX_VIRTUAL_LIST_PAIRS = 5e10;

/** Takes the tiles of a window. Clones that share the tiles are several of these. */
export interface TileSink {
  wants(tile: number): boolean;
  take(tile: Tile): void;
}

/** The results for one part of a window, which later windows may share. */
interface Computed {
  tiles: Promise<Bands>[];
  dots?: Promise<SensorDots>;
}

/** Turns the windows of one query into work orders, and their results into tiles. */
export class TileMaker {
  private readonly areas: TileArea[];
  private readonly mask?: Filter;
  /** The last movie's frames, by their readings and centre. */
  private computed = new Map<string, Computed>();

  constructor(
    private readonly grid: Grid,
    private readonly settings: QuerySettings,
    private readonly executor: Executor,
  ) {
    this.areas = tilesOf(grid);
    this.mask = maskFilter(settings, grid);
    readingFilter(settings, grid);
    const bytes = settings.frames * settings.bands.length * grid.columns * grid.rows * 4;
    if (bytes > MAX_RASTER_BYTES) {
      throw new SettingError("frames", `the movie would take ${Math.round(bytes / 2 ** 20)} MB; the limit is 1,024 MB`);
    }
  }

  /** Resolves when the sink has had every tile that it wants. */
  async make(window: PinnedWindow, sink: TileSink): Promise<void> {
    await countFiltered(window, this.settings, this.executor);
    const id = randomUUID();
    const earlier = this.computed;
    const computed = new Map<string, Computed>();
    this.computed = new Map();
    const sending: Promise<unknown>[] = [];
    try {
      for (const [frame, part] of window.parts.entries()) {
        const work = this.workFor(window, part);
        const content = JSON.stringify([part.snapshot.start, part.snapshot.end, part.version, work.interpolation]);
        const results = earlier.get(content) ?? { tiles: [] };
        computed.set(content, results);
        sending.push(settled(this.sendFrame(window, frame, work, results, id, sink)));
        // The next frame's orders queue up behind this one's, so no thread idles and the queue stays short.
        await sending[frame - 1];
      }
    } finally {
      await Promise.allSettled(sending);
    }
    await Promise.all(sending);
    if (window.parts.length > 1) this.computed = computed;
  }

  /** The whole frame or movie of a window. */
  async raster(window: PinnedWindow): Promise<Raster> {
    const union = new GridUnion();
    let raster: Raster | undefined;
    await this.make(window, { wants: () => true, take: (tile) => (raster = union.add(tile)) });
    return raster as Raster;
  }

  /** What the orders for one frame have in common, be they for tiles or for probes. */
  workFor(window: PinnedWindow, { snapshot, centre }: Part): FrameWork {
    const { grid, settings } = this;
    const interpolation = interpolationFor(settings, grid, window, centre);
    const { k, radius } = interpolation;
    const cellsInReach = Math.min(grid.columns * grid.rows, Math.PI * (radius / grid.cell) ** 2);
    if (k === Infinity && cellsInReach * snapshot.count > MAX_VIRTUAL_LIST_PAIRS) {
      throw new SettingError(
        "k",
        `all of ${snapshot.count} readings for each cell is over the limit of 5e10 pairs; set a radius or a number`,
      );
    }
    return { key: randomUUID(), snapshot, interpolation, bands: settings.bands, mask: this.mask };
  }

  private async sendFrame(
    window: PinnedWindow,
    frame: number,
    work: FrameWork,
    results: Computed,
    id: string,
    sink: TileSink,
  ): Promise<void> {
    const { grid, areas, executor } = this;
    const part = window.parts[frame];
    const header: FrameHeader = {
      grid,
      time: part.centre,
      start: this.settings.wholeWindow ? window.start : part.start,
      end: this.settings.wholeWindow ? window.end : part.end,
      readings: part.snapshot.count,
      ...(window.sensorType !== undefined && { sensorType: window.sensorType }),
      ...(window.refresh !== undefined && { refresh: window.refresh }),
      settings: describeInterpolation(work.interpolation),
    };
    const sent = areas.map(async (area, tile) => {
      const parts = { id, index: frame * areas.length + tile, count: window.parts.length * areas.length };
      if (!sink.wants(parts.index)) return;
      // The dots travel once, with the frame's first tile.
      const dots = tile === 0 && this.settings.dots > 0 ? (results.dots ??= this.survey(work, part)) : undefined;
      results.tiles[tile] ??= executor.run("tile", { ...work, grid, area }).then(toBands);
      const [bands, sensors] = await settledAll([results.tiles[tile], dots]);
      sink.take({ kind: "tile", ...area, header: sensors ? { ...header, sensors } : header, frame, bands, parts });
    });
    await settledAll(sent);
  }

  private async survey(work: FrameWork, part: Part): Promise<SensorDots> {
    const { numbers, sensors, total } = await this.executor.run("survey", { ...work, most: this.settings.dots });
    return { rows: bufferOf(numbers), ids: Array.from(sensors, part.idOf), total };
  }
}

function toBands(cells: Record<string, Float32Array>): Bands {
  return Object.fromEntries(Object.entries(cells).map(([name, band]) => [name, bufferOf(band)])) as Bands;
}

/** Like Promise.all, but it fails only once all are over: until then, threads are reading the snapshot. */
async function settledAll<Promises extends readonly unknown[] | []>(
  promises: Promises,
): Promise<{ -readonly [I in keyof Promises]: Awaited<Promises[I]> }> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** The same promise, marked as handled: its failure is looked at later. */
function settled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
