import { randomUUID } from "node:crypto";
import { scoreOf } from "../analysis/scores.js";
import type { Executor, FrameWork } from "../execute/jobs.js";
import type { Filter } from "../index/filter.js";
import type { Model } from "../interpolate/method.js";
import { SettingError } from "../model/errors.js";
import { type Bands, bufferOf, type FrameHeader, type Raster, type SensorDots, type Tile } from "../model/frame.js";
import type { Grid, TileArea } from "../model/grid.js";
import { tilesOf } from "../raster/tiles.js";
import { GridUnion } from "../raster/union.js";
import { type BandName, bandsOf, type QuerySettings } from "../settings/query.js";
import { maskFilter, readingFilter } from "./filters.js";
import { Resolver } from "./resolver.js";
import { settled, settledAll } from "./settled.js";
import { findSuspects, markSuspects, type Suspect } from "./quality/suspects.js";
import { Validator } from "./quality/validator.js";
import { countFiltered, type Part, type PinnedWindow } from "./window.js";

const MAX_RASTER_BYTES = 2 ** 30;
/** Some minutes of one core. */
const MAX_VIRTUAL_LIST_PAIRS = 5e10;
const MAX_KRIGING_STEPS = 3e11;
const VALIDATED_READINGS = 1000;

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

/** What is known of a window's quality, if the query asks. */
interface Quality extends Pick<FrameHeader, "validation"> {
  suspects?: Suspect[];
}

/** Turns the windows of one query into work orders, and their results into tiles. */
export class TileMaker {
  private readonly areas: TileArea[];
  private readonly mask?: Filter;
  private readonly bands: readonly BandName[];
  private readonly resolver: Resolver;
  private readonly validator: Validator;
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
    this.bands = bandsOf(settings);
    this.resolver = new Resolver(grid, settings, executor, this.bands.includes("sd"));
    this.validator = new Validator(grid, settings, executor, { most: VALIDATED_READINGS, once: false });
    const bytes = settings.frames * this.bands.length * grid.columns * grid.rows * 4;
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
    const quality = settled(this.qualityOf(window));
    try {
      for (const [frame, part] of window.parts.entries()) {
        const work = await this.workFor(window, part);
        const content = JSON.stringify([part.snapshot.start, part.snapshot.end, part.version, work.interpolation]);
        const results = earlier.get(content) ?? { tiles: [] };
        computed.set(content, results);
        sending.push(settled(this.sendFrame(window, frame, work, results, quality, id, sink)));
        // The next frame's orders queue up behind this one's, so no thread idles and the queue stays short.
        await sending[frame - 1];
      }
    } finally {
      await Promise.allSettled([...sending, quality]);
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
  async workFor(window: PinnedWindow, { snapshot, centre }: Part): Promise<FrameWork> {
    const model = await this.resolver.resolve(window);
    checkCost(model, this.grid, snapshot.count);
    return { key: randomUUID(), snapshot, interpolation: { ...model, centre }, bands: this.bands, mask: this.mask };
  }

  private async sendFrame(
    window: PinnedWindow,
    frame: number,
    work: FrameWork,
    results: Computed,
    quality: Promise<Quality>,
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
      settings: this.resolver.describe(work.interpolation),
    };
    const sent = areas.map(async (area, tile) => {
      const parts = { id, index: frame * areas.length + tile, count: window.parts.length * areas.length };
      if (!sink.wants(parts.index)) return;
      // The dots and the quality travel once, with the frame's first tile.
      const dots = tile === 0 && this.settings.dots > 0 ? (results.dots ??= this.survey(work, part)) : undefined;
      results.tiles[tile] ??= executor.run("tile", { ...work, grid, area }).then(toBands);
      const [bands, sensors, known] = await settledAll([results.tiles[tile], dots, tile === 0 ? quality : undefined]);
      const { validation, suspects } = known ?? {};
      const extras = {
        ...(sensors && { sensors: suspects ? markSuspects(sensors, suspects) : sensors }),
        ...(validation && { validation }),
      };
      sink.take({ kind: "tile", ...area, header: { ...header, ...extras }, frame, bands, parts });
    });
    await settledAll(sent);
  }

  private async qualityOf(window: PinnedWindow): Promise<Quality> {
    const { grid, settings, executor } = this;
    const [validated, suspects] = await settledAll([
      settings.validate ? this.validator.validate(window) : undefined,
      settings.check && settings.dots > 0 ? findSuspects(window, grid, settings, executor) : undefined,
    ]);
    const score = validated && scoreOf(validated.errors);
    return { validation: score?.n ? score : undefined, suspects };
  }

  private async survey(work: FrameWork, part: Part): Promise<SensorDots> {
    const { numbers, sensors, total } = await this.executor.run("survey", { ...work, most: this.settings.dots });
    return { rows: bufferOf(numbers), ids: Array.from(sensors, part.idOf), total };
  }
}

function checkCost({ k, radius, variogram }: Model, grid: Grid, readings: number): void {
  const cells = grid.columns * grid.rows;
  const cellsInReach = Math.min(cells, Math.PI * (radius / grid.cell) ** 2);
  if (k === Infinity && cellsInReach * readings > MAX_VIRTUAL_LIST_PAIRS) {
    const problem = `all of ${readings} readings for each cell is over the limit of 5e10 pairs`;
    throw new SettingError("k", `${problem}; set a radius or a number`);
  }
  const size = Math.min(k, Math.ceil((readings * cellsInReach) / cells));
  // With n readings there are about 2k(n − k) different sets of k neighbours.
  const systems = Math.min(cells, 2 * size * (readings - size) + 1);
  if (variogram && size > 32 && (systems * size ** 3) / 6 + (cells * size ** 2) / 2 > MAX_KRIGING_STEPS) {
    throw new SettingError("k", `kriging this grid from ${size} neighbours is over the limit of 3e11 steps; set fewer`);
  }
}

function toBands(cells: Record<string, Float32Array>): Bands {
  return Object.fromEntries(Object.entries(cells).map(([name, band]) => [name, bufferOf(band)])) as Bands;
}
