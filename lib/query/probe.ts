import type { Engine } from "../engine/engine.js";
import { settledAll } from "../engine/settled.js";
import { TileMaker } from "../engine/tile-maker.js";
import { countFiltered, type PinnedWindow } from "../engine/window.js";
import { pacer } from "../formats/pacer.js";
import { InputError } from "../model/errors.js";
import { cellsOf, type Frame } from "../model/frame.js";
import { extentOf, type Grid, longerSide } from "../model/grid.js";
import { SAMPLERS, type Sampling } from "../raster/sample.js";
import { parseSettings } from "../settings/declare.js";
import {
  bandsOf,
  type InterpolationSettings,
  type QuerySettings,
  querySettings,
  type WindowSettings,
} from "../settings/query.js";
import type { Places, Route, Site } from "./places.js";
import { orNull } from "./stream-query.js";

/** Fewer probes than this are not worth a thread of their own. */
const PROBES_PER_ORDER = 2000;
const MAX_ORDERS = 8;
const MAX_ROWS = 1_000_000;

/** The estimates for one instant: for each band, a number for each site. */
export interface Estimates {
  time: number;
  bands: { value: Float32Array } & Partial<Record<string, Float32Array>>;
}

/** An estimate. `distance` (m) and `age` (s) are those of the nearest reading; a frame may bring other bands. */
export type Probe = Site & { time: number } & Record<"value" | "distance" | "age", number | null>;

export interface RouteSummary {
  route: string;
  time: number;
  /** Metres. */
  length: number;
  /** The share of the length that has data. The other figures are of that share. */
  coverage: number;
  min: number | null;
  max: number | null;
  mean: number | null;
  /** The value summed along the route: its unit times metres. */
  exposure: number | null;
}

/** Estimates at exact places, from the readings, by the orders that a raster's tiles would have. */
export class Prober {
  private readonly maker: TileMaker;
  private readonly settings: QuerySettings;

  constructor(
    private readonly engine: Engine,
    settings: WindowSettings & InterpolationSettings,
  ) {
    const bands = [...bandsOf({ ...settings, bands: undefined }), "distance", "age"] as const;
    this.settings = { ...parseSettings(querySettings, {}), ...settings, bands: [...bands] };
    this.maker = new TileMaker(engine.grid, this.settings, engine.executor);
  }

  get grid(): Grid {
    return this.engine.grid;
  }

  /** One for each of the window's frames. Places that are out of the index's reach get no data, unless `anywhere`. */
  async estimate(window: PinnedWindow, { coordinates }: Places, anywhere = false): Promise<Estimates[]> {
    const { grid, executor } = this.engine;
    await countFiltered(window, this.settings, executor);
    const groups = stripsOf(grid, coordinates, anywhere);
    const frames: Estimates[] = [];
    for (const part of window.parts) {
      const work = await this.maker.workFor(window, part);
      const bands: Record<string, Float32Array> = {};
      for (const name of work.bands) bands[name] = new Float32Array(coordinates.length / 2).fill(NaN);
      const orders = groups.map(async (group) => {
        const own = new Float64Array(2 * group.length).map((_, i) => coordinates[2 * group[i >> 1] + (i & 1)]);
        for (const [name, cells] of Object.entries(await executor.run("places", { ...work, coordinates: own }))) {
          group.forEach((site, i) => (bands[name][site] = cells[i]));
        }
      });
      await settledAll(orders);
      frames.push({ time: part.centre, bands: bands as Estimates["bands"] });
    }
    return frames;
  }
}

/** Whether the index would take a reading from this place. */
export function inReach(grid: Grid, x: number, y: number): boolean {
  const [west, south, east, north] = extentOf(grid);
  return Math.max(west - x, x - east, south - y, y - north) <= longerSide(grid);
}

/** Each thread gets a strip of the region, and so reads only that strip's readings. */
function stripsOf(grid: Grid, coordinates: Float64Array, anywhere: boolean): number[][] {
  const count = Math.min(MAX_ORDERS, Math.ceil(coordinates.length / 2 / PROBES_PER_ORDER));
  const strips = Array.from({ length: count }, (): number[] => []);
  for (let site = 0; site < coordinates.length / 2; site++) {
    const y = coordinates[2 * site + 1];
    const strip = Math.floor(((grid.north - y) / (grid.rows * grid.cell)) * count) || 0;
    if (anywhere || inReach(grid, coordinates[2 * site], y)) strips[Math.max(0, Math.min(count - 1, strip))].push(site);
  }
  return strips.filter((strip) => strip.length > 0);
}

/** Reads each of a frame's bands at the places. */
export function sampleFrame({ grid, time, bands }: Frame, { coordinates }: Places, sampling: Sampling): Estimates {
  const sample = SAMPLERS[sampling];
  const sampled = Object.entries(bands).map(([name, band]) => {
    const cells = cellsOf(band as Buffer);
    const values = new Float32Array(coordinates.length / 2);
    return [name, values.map((_, i) => sample(grid, cells, coordinates[2 * i], coordinates[2 * i + 1]))];
  });
  return { time, bands: Object.fromEntries(sampled) as Estimates["bands"] };
}

/** For each frame in turn, a probe for each site. */
export async function probesOf({ sites }: Places, frames: Estimates[]): Promise<Probe[]> {
  const probes: Probe[] = [];
  const pause = pacer();
  for (const { time, bands } of frames) {
    const names = [...new Set(["value", "distance", "age", ...Object.keys(bands)])];
    for (let i = 0; i < sites.length; i++) {
      const probe: Record<string, unknown> = Object.assign({}, sites[i], { time });
      for (const name of names) probe[name] = orNull(bands[name]?.[i]);
      if (probes.push(probe as Probe) % 512 === 0) await pause();
    }
  }
  return probes;
}

export function routesOf({ routes }: Places, frames: Estimates[]): RouteSummary[] {
  return frames.flatMap((estimates) => routes.map((route) => summarise(route, estimates)));
}

function summarise({ name, first, lengths }: Route, { time, bands }: Estimates): RouteSummary {
  let [length, covered, exposure, min, max] = [0, 0, 0, Infinity, -Infinity];
  lengths.forEach((metres, i) => {
    const value = bands.value[first + i];
    length += metres;
    if (Number.isNaN(value)) return;
    covered += metres;
    exposure += value * metres;
    min = Math.min(min, value);
    max = Math.max(max, value);
  });
  const figures =
    covered > 0
      ? { min, max, mean: exposure / covered, exposure }
      : { min: null, max: null, mean: null, exposure: null };
  return { route: name, time, length, coverage: covered / length, ...figures };
}

export function checkRows({ sites }: Places, frames: number): void {
  if (sites.length * frames <= MAX_ROWS) return;
  throw new InputError(`${sites.length} probes in each of ${frames} frames are over the limit of 1,000,000`);
}
