import { bandOf } from "../formats/format.js";
import { pacer } from "../formats/pacer.js";
import type { Area } from "../geo/area.js";
import { nameOf, type Shape } from "../geo/shape.js";
import { InputError } from "../model/errors.js";
import type { Frame } from "../model/frame.js";
import { type Grid, sameGrid } from "../model/grid.js";
import type { Statistics } from "../raster/statistics.js";
import type { ZoneSettings } from "../settings/zones.js";
import type { Region, Regions } from "./regions.js";
import { aside } from "./side-thread.js";

const MAX_ZONES = 10_000;
const GRIDS_KEPT = 4;

export type ZoneStatistics = Statistics & { zone: string; time: number };

/** A name for each of a shape's features, no two alike. */
function zoneNames({ features }: Shape, property?: string): string[] {
  if (features.length > MAX_ZONES) throw new InputError(`over the limit of ${MAX_ZONES.toLocaleString("en")} zones`);
  const uses = new Map<string, number>();
  return features.map((feature, i) => {
    const name = nameOf(feature, property) ?? String(i + 1);
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use === 1 ? name : `${name} (${use})`;
  });
}

/** Asks frames about one set of zones, off the event loop. */
export class Zones {
  readonly names: string[];
  private placed: { grid: Grid; areas: Area[] }[] = [];

  constructor(
    private readonly shape: Shape | undefined,
    private readonly settings: Omit<ZoneSettings, "zones">,
  ) {
    this.names = shape ? zoneNames(shape, settings.nameField) : ["all"];
  }

  async statistics(frame: Frame): Promise<ZoneStatistics[]> {
    const { grid, time } = frame;
    const { threshold, measure, band } = this.settings;
    const percentiles = [...new Set([...this.settings.percentiles, ...(typeof measure === "number" ? [measure] : [])])];
    const order = { grid, cells: bandOf(frame, band), areas: await this.areasOn(grid), threshold, percentiles };
    return (await aside("statistics", order)).map((statistics, i) => ({ zone: this.names[i], time, ...statistics }));
  }

  /** Of the whole field. */
  async regions(frame: Frame, threshold: number): Promise<Regions> {
    const { band, direction } = this.settings;
    const features: Region[] = [];
    const texts = await aside("regions", { grid: frame.grid, cells: bandOf(frame, band), threshold, direction });
    const pause = pacer();
    for (const text of texts) {
      features.push(JSON.parse(text) as Region);
      await pause();
    }
    return { type: "FeatureCollection", features };
  }

  private async areasOn(grid: Grid): Promise<(Area | undefined)[]> {
    if (!this.shape) return [undefined];
    const known = this.placed.find((placed) => sameGrid(placed.grid, grid));
    if (known) return known.areas;
    const areas = await aside("place", { shape: this.shape, grid });
    this.placed = [{ grid, areas }, ...this.placed].slice(0, GRIDS_KEPT);
    return areas;
  }
}
