import { type Frame, framesOf, type Raster } from "../model/frame.js";

const MATCHER_LIMITS = { bytes: 256 * 2 ** 20, frames: 10_000, live: 64 };

/** A frame, and the one before it in its own field. */
export interface Moment {
  frame: Frame;
  previous?: Frame;
}

/** A frame or movie of the first field, and for each of its frames a moment of every field. */
export interface Match<Tag> {
  raster: Raster;
  tag: Tag;
  moments: Moment[][];
}

interface Lead<Tag> {
  raster: Raster;
  tag: Tag;
  moments: Moment[];
}

/** Matches the frames of several fields by time, in whatever order the fields deliver. The first sets the times. */
export class Matcher<Tag> {
  /** How many of the first field's results found no partners. */
  unmatched = 0;
  private leads: Lead<Tag>[] = [];
  /** For each field, in order of arrival. The first keeps only its last here. */
  private readonly kept: Moment[][];

  constructor(
    fields: number,
    private readonly tolerance: number,
    /** Is told of a result of the first field that had to go, and of a field that it waited for. */
    private readonly onOverflow: (raster: Raster, lacking: number) => void,
    private readonly limits = MATCHER_LIMITS,
  ) {
    this.kept = Array.from({ length: fields }, () => []);
  }

  /** A field that the oldest waiting frame lacks, or −1. */
  get lacking(): number {
    const [lead] = this.leads;
    if (!lead) return this.kept[0].length === 0 ? 0 : -1;
    return this.kept.findIndex(
      (_, field) => field > 0 && lead.moments.some(({ frame }) => !this.partner(field, frame.time)),
    );
  }

  /** Returns what this completes, oldest first. */
  add(field: number, raster: Raster, tag: Tag): Match<Tag>[] {
    const kept = this.kept[field];
    const moments = framesOf(raster).map((frame, i, frames): Moment => {
      const last = kept.at(-1);
      // A window that is asked for again has the same frame before it.
      const previous = frames[i - 1] ?? (last?.frame.time === frame.time ? last.previous : last?.frame);
      return previous && previous.time < frame.time ? { frame, previous } : { frame };
    });
    if (field === 0) this.leads.push({ raster, tag, moments });
    this.kept[field] = field === 0 ? moments.slice(-1) : [...kept, ...moments];

    const matches: Match<Tag>[] = [];
    for (let at = 0; at < this.leads.length; at++) {
      const { raster, tag, moments } = this.leads[at];
      const rows = moments.map((lead) =>
        this.kept.map((_, field) => (field ? this.partner(field, lead.frame.time) : lead)),
      );
      if (!rows.every((row): row is Moment[] => !row.includes(undefined))) continue;
      matches.push({ raster, tag, moments: rows });
      // Fields come in order, so nothing before a match will be matched now.
      rows[0].forEach((used, field) => field && this.kept[field].splice(0, this.kept[field].indexOf(used)));
      this.unmatched += at;
      this.leads.splice(0, at + 1);
      at = -1;
    }
    this.trim();
    return matches;
  }

  /** A field's frame nearest to a time, unless a nearer one is due. */
  private partner(field: number, time: number): Moment | undefined {
    const kept = this.kept[field];
    let best: Moment | undefined;
    let gap = this.tolerance;
    for (const moment of kept) {
      const apart = Math.abs(moment.frame.time - time);
      // Of two that are as near, the earlier, since that needs no waiting.
      if (apart < gap || (apart === gap && !(best && best.frame.time < moment.frame.time)))
        [best, gap] = [moment, apart];
    }
    if (!best || best !== kept.at(-1) || best.frame.time >= time) return best;
    const interval = best.frame.refresh ?? best.frame.time - (best.previous?.time ?? -Infinity);
    return best.frame.time + interval > time ? best : undefined;
  }

  private trim(): void {
    const tooMany = (count: number, frame?: Frame): boolean =>
      frame !== undefined &&
      (count > (frame.refresh === undefined ? this.limits.frames : this.limits.live) ||
        count * Object.keys(frame.bands).length * frame.bands.value.length * this.kept.length > this.limits.bytes);
    for (const kept of this.kept) while (kept.length > 1 && tooMany(kept.length, kept[0].frame)) kept.shift();
    const { leads } = this;
    while (leads.length > 1 && tooMany(leads.length * leads[0].moments.length, leads[0].moments[0].frame)) {
      this.onOverflow(leads[0].raster, this.lacking);
      this.unmatched++;
      leads.shift();
    }
  }
}
