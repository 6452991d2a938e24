import { cellsOf, type Frame } from "../model/frame.js";
import type { ColourSettings } from "../settings/colour.js";
import { decadeSteps, type Range, roundStep, tidy } from "./ticks.js";

export type RangeSettings = Pick<ColourSettings, "min" | "max" | "log" | "midpoint">;

const SAMPLE = 8192;
/** With fewer sensors than this, none can be called an outlier. */
const MIN_SENSORS = 6;
/** A steady range shrinks once the values have filled less than this share of it for so many frames. */
const SLACK = 0.6;
const PATIENCE = 5;

/**
 * The range for a frame, or one range for all frames of a movie: the fixed ends where they are set, and otherwise
 * round numbers around the bulk of the values. It depends on nothing but its arguments.
 */
export function rangeOf(frames: readonly Frame[], settings: RangeSettings, band = "value"): Range {
  return rangeAround(bulkOf(frames, settings.log, band), settings);
}

/** The range for a stream of frames. It grows when it must and shrinks reluctantly, so colours keep their meaning. */
export class SteadyRange {
  private range?: Range;
  private slack: Range[] = [];

  constructor(
    private readonly settings: RangeSettings,
    private readonly band = "value",
  ) {}

  /** Takes the next frame, or all frames of the next movie. */
  update(frames: readonly Frame[]): Range {
    const { settings, range } = this;
    const bulk = bulkOf(frames, settings.log, this.band);
    if (!bulk) return range ?? rangeAround(undefined, settings);
    const wanted = rangeAround(bulk, settings);
    if (!range) return (this.range = wanted);

    const along = settings.log ? Math.log : Number;
    const span = ([min, max]: Range): number => along(max) - along(min);
    const held = span(hull([range, bulk])) <= 1.05 * span(range);
    const grown = held ? range : hull([range, wanted]);
    this.slack = span(wanted) < SLACK * span(grown) ? [...this.slack.slice(1 - PATIENCE), wanted] : [];
    return (this.range = this.slack.length === PATIENCE ? hull(this.slack) : grown);
  }
}

function hull(ranges: Range[]): Range {
  return [Math.min(...ranges.map(([min]) => min)), Math.max(...ranges.map(([, max]) => max))];
}

function bulkOf(frames: readonly Frame[], log: boolean, band: string): Range | undefined {
  const size = Math.max(1024, SAMPLE / frames.length);
  const bulks = frames.flatMap(({ bands, sensors }): Range[] => {
    const cells = bands[band] && cellsOf(bands[band]);
    if (!cells) return [];
    const sample = sortedSample(cells.length, size, (i) => cells[i], log);
    if (sample.length === 0) return [];
    if (band !== "value" || !sensors || sensors.ids.length < MIN_SENSORS) return [trimmed(sample, 0.01)];

    // One wild sensor colours many cells, so it is recognised among the sensors.
    const rows = new DataView(sensors.rows.buffer, sensors.rows.byteOffset, sensors.rows.byteLength);
    const values = sortedSample(sensors.ids.length, size, (i) => rows.getFloat64(i * 32 + 24, true), log);
    const [low, high] = trimmed(values, Math.max(1.5 / values.length, 0.002));
    const [min, max] = trimmed(sample, 0.001);
    const fences = log ? [low * (low / high), high * (high / low)] : [low - (high - low), high + (high - low)];
    const fenced: Range = [min < fences[0] ? Math.max(min, low) : min, max > fences[1] ? Math.min(max, high) : max];
    return [fenced[0] < fenced[1] ? fenced : trimmed(sample, 0.01)];
  });
  return bulks.length > 0 ? hull(bulks) : undefined;
}

/** About `size` of the values that a scale can place, in order. */
function sortedSample(count: number, size: number, at: (i: number) => number, log: boolean): Float64Array {
  const sample: number[] = [];
  const stride = Math.ceil(count / size);
  for (let start = 0; start < count; start += stride) {
    // The first usable value of each stretch, so that a few cells with data are never missed.
    for (let i = start; i < Math.min(start + stride, count); i++) {
      const value = at(i);
      if (!Number.isFinite(value) || (log && value <= 0)) continue;
      sample.push(value);
      break;
    }
  }
  return Float64Array.from(sample).sort();
}

function trimmed(sorted: Float64Array, share: number): Range {
  const cut = Math.floor(sorted.length * share);
  return [sorted[cut], sorted[sorted.length - 1 - cut]];
}

function rangeAround(bulk: Range | undefined, { min, max, log, midpoint }: RangeSettings): Range {
  const [along, back] = log ? [Math.log, Math.exp] : [Number, Number];
  const [least, most] = bulk ?? (log ? [1, 10] : [0, 1]);
  let [low, high] = [along(min ?? Math.min(least, max ?? least)), along(max ?? Math.max(most, min ?? most))];
  if (midpoint !== undefined) {
    const reach = Math.max(along(midpoint) - low, high - along(midpoint));
    [low, high] = [along(midpoint) - reach, along(midpoint) + reach];
  }
  // Cells are Float32, so a smaller spread is rounding: the field is constant, and belongs in the scale's middle.
  if (high - low <= 1e-6 * (log ? 1 : Math.abs(high))) {
    const margin = log ? Math.LN10 : roundStep(Math.abs(high) || 10, 10);
    const middle = back(high);
    const ends = log ? [middle / 10, middle * 10] : [middle - margin, middle + margin];
    const [from, to] = ends.map((end) => Number(end.toPrecision(6)));
    return [min ?? from, max ?? to];
  }
  const [from, to] = roundOutwards([back(low), back(high)], log);
  return [min ?? from, max ?? to];
}

function roundOutwards([min, max]: Range, log: boolean): Range {
  const step = roundStep(max - min, 10);
  const linear: Range = [tidy(Math.floor(min / step + 1e-3) * step), tidy(Math.ceil(max / step - 1e-3) * step)];
  if (!log || (max / min < 5 && linear[0] > 0)) return linear;
  const steps = decadeSteps([min, max]);
  return [steps.findLast((value) => value <= min * 1.001) ?? min, steps.find((value) => value >= max / 1.001) ?? max];
}
