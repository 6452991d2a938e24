import { type Frame, framesOf, type Raster } from "../../lib/model/frame.js";
import { SteadyRange } from "../../lib/raster/range.js";
import type { Range } from "../../lib/raster/ticks.js";
import type { MapSettings } from "../../lib/settings/map.js";
import { coloursOf } from "./bands.js";
import { pack } from "./pack.js";
import type { PackedFrame, Reply, Request } from "./protocol.js";
import type { Timeline } from "./timeline.js";

/** A long movie's range is taken from this many of its frames. */
const RANGE_FRAMES = 32;

/** Answers browsers from a timeline. All get the same range, and a frame is packed once, when it is first wanted. */
export class Publisher {
  private readonly ranges = new Map<string, { steady: SteadyRange; range: Range }>();
  private readonly packed = new WeakMap<Frame, Map<string, Promise<PackedFrame>>>();

  constructor(
    private readonly timeline: Timeline,
    private readonly settings: MapSettings,
  ) {
    timeline.renumber();
    this.followRanges(timeline.entries.map(({ frame }) => frame));
  }

  add(raster: Raster): void {
    if (!this.timeline.add(raster, this.settings.history, Date.now())) this.ranges.clear();
    this.followRanges(framesOf(raster));
  }

  clear(): void {
    this.timeline.entries = [];
    this.ranges.clear();
  }

  async answer({ token, band: wanted, time, held }: Request): Promise<Reply> {
    const { timeline } = this;
    const entry = timeline.at(time);
    if (!entry) return { token };
    const { serial, frame } = entry;
    const bands = Object.keys(frame.bands);
    const band = bands.includes(wanted) ? wanted : "value";
    const rangeOf = (name: string): Range => this.ranges.get(name)?.range ?? this.followRange(name, [frame]);
    const view = {
      serial,
      band,
      bands,
      range: rangeOf(band),
      valueRange: rangeOf("value"),
      times: timeline.entries.map(({ frame }) => frame.time),
      movie: timeline.movie,
      freshFor: timeline.freshFor(Date.now()),
    };
    return { token, view, packed: band === wanted && held.includes(serial) ? undefined : await this.pack(frame, band) };
  }

  private followRanges(frames: Frame[]): void {
    const stride = Math.ceil(frames.length / RANGE_FRAMES);
    const sample = frames.filter((_, at) => (frames.length - 1 - at) % stride === 0);
    for (const band of Object.keys(sample.at(-1)?.bands ?? {})) this.followRange(band, sample);
  }

  private followRange(band: string, frames: Frame[]): Range {
    const steady = this.ranges.get(band)?.steady ?? new SteadyRange(coloursOf(band, this.settings), band);
    const range = steady.update(frames);
    this.ranges.set(band, { steady, range });
    return range;
  }

  private pack(frame: Frame, band: string): Promise<PackedFrame> {
    const bands = this.packed.get(frame) ?? new Map<string, Promise<PackedFrame>>();
    const packed = bands.get(band) ?? pack(frame, band, this.settings.fade);
    this.packed.set(frame, bands.set(band, packed));
    return packed;
  }
}
