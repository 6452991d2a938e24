import type { ColourSettings } from "../settings/colour.js";
import { categoriesOf, lookupTable, TABLE_SIZE } from "./colours.js";
import { formatValue, type Range, roundValues } from "./ticks.js";

export interface Tick {
  value: number;
  /** From 0 at the legend's low end to 1 at its high end. */
  position: number;
  label: string;
}

/** One colour of a banded scale, for the values in (from, to]. The outer ends are infinite. */
export interface Swatch {
  from: number;
  to: number;
  colour: string;
  /** The values, as in `9–35.4`. */
  label: string;
  /** The official category, as in `Moderate`. */
  name?: string;
}

/** Turns values into colours and says what the legend shows. Its range comes from `rangeOf` or a `SteadyRange`. */
export class ColourScale {
  /** RGBA from the low end to the high end: the legend's bar, in steps of equal width. */
  readonly table: Uint8Array;
  readonly unit: string;
  /** Only on a banded scale, which ignores its range. */
  readonly breaks?: readonly number[];
  private readonly names?: string[];
  /** The breaks as cells store them, or a cell of exactly 35.4 would lie above 35.4. */
  private readonly limits?: Float32Array;
  private readonly low: number;
  private readonly middle: number;
  private readonly high: number;

  constructor(
    private readonly settings: ColourSettings,
    readonly range: Range,
  ) {
    const { scale, reverse, log, midpoint } = settings;
    const categories = categoriesOf(scale);
    this.breaks = settings.breaks ?? categories?.breaks;
    this.limits = this.breaks && Float32Array.from(this.breaks);
    this.names = settings.breaks ? undefined : categories?.names;
    this.unit = settings.unit ?? categories?.unit ?? "";
    this.table = lookupTable(scale, reverse, this.breaks ? this.breaks.length + 1 : TABLE_SIZE);
    const along = log ? Math.log : Number;
    [this.low, this.high] = [along(range[0]), along(range[1])];
    const inside = midpoint !== undefined && midpoint > range[0] && midpoint < range[1];
    this.middle = inside ? along(midpoint) : (this.low + this.high) / 2;
  }

  /** Where a value lies on the legend, from 0 to 1. On a banded scale it is the middle of the value's band. */
  position(value: number): number {
    const { limits, low, middle, high } = this;
    if (limits) {
      const stored = Math.fround(value);
      let band = 0;
      while (band < limits.length && stored > limits[band]) band++;
      return (band + 0.5) / (limits.length + 1);
    }
    const along = this.settings.log ? Math.log(Math.max(value, 0)) : value;
    if (along <= low) return 0;
    if (along >= high) return 1;
    return 0.5 + (0.5 * (along - middle)) / (along < middle ? middle - low : high - middle);
  }

  /** A value's CSS colour, as `#rrggbb`; `transparent` for no data. */
  colour(value: number): string {
    return Number.isNaN(value) ? "transparent" : this.colourAt(this.position(value));
  }

  /** The CSS colour at a position on the legend. */
  colourAt(position: number): string {
    const at = 4 * entryAt(position, this.table.length / 4);
    return `#${Array.from(this.table.subarray(at, at + 3), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  }

  /** An RGBA pixel for each cell, transparent where there is no data. `out` may be an ImageData's `data`. */
  paint(cells: Float32Array, out = new Uint8ClampedArray(cells.length * 4)): Uint8ClampedArray<ArrayBuffer> {
    const colours = new Uint32Array(this.table.buffer);
    const pixels = new Uint32Array(out.buffer, out.byteOffset, cells.length);
    for (let i = 0; i < cells.length; i++) {
      pixels[i] = Number.isNaN(cells[i]) ? 0 : colours[entryAt(this.position(cells[i]), colours.length)];
    }
    return out;
  }

  /** The legend's labelled values: the breaks, or round values that cut the range into about `count` steps. */
  ticks(count = 5): Tick[] {
    const { breaks, range } = this;
    const round = roundValues(range, count, this.settings.log);
    return (breaks ?? (round.length > 1 ? round : range)).map((value, i) => ({
      value,
      position: breaks ? (i + 1) / (breaks.length + 1) : this.position(value),
      label: formatValue(value, 9),
    }));
  }

  /** The bands of a banded scale, lowest first; none for a smooth one. */
  swatches(): Swatch[] {
    if (!this.breaks) return [];
    return [-Infinity, ...this.breaks].map((from, i, starts) => {
      const to = starts[i + 1] ?? Infinity;
      const [lower, upper] = [formatValue(from, 9), formatValue(to, 9)];
      const label = i === 0 ? `≤ ${upper}` : to === Infinity ? `> ${lower}` : `${lower}–${upper}`;
      return { from, to, colour: this.colourAt((i + 0.5) / starts.length), label, name: this.names?.[i] };
    });
  }

  /** Levels for contours that suit the legend. */
  levels(count = 10): number[] {
    return this.breaks ? [...this.breaks] : roundValues(this.range, count, this.settings.log);
  }
}

function entryAt(position: number, entries: number): number {
  return Math.min((position * entries) | 0, entries - 1);
}
