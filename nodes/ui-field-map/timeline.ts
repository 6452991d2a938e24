import { InputError } from "../../lib/model/errors.js";
import { type Frame, framesOf, type Raster } from "../../lib/model/frame.js";
import { sameGrid } from "../../lib/model/grid.js";
import { SECOND } from "../../lib/model/units.js";

const MAX_CELLS = 2048 * 2048;
/** Recent frames are dropped beyond this, whatever the `history` setting. */
const MAX_HISTORY_BYTES = 128 * 2 ** 20;
const LAST_DATE = 8.64e15;

export interface Entry {
  /** Browsers know a frame by this. */
  serial: number;
  frame: Frame;
}

// Counting from the clock keeps a browser that outlives a restart from taking a new frame for one that it holds.
let lastSerial = Date.now() * 1000;

/** The frames on a map's time slider: a movie, or the recent snapshots. */
export class Timeline {
  /** Oldest first. */
  entries: Entry[] = [];
  movie = false;
  private due?: number;

  /** Returns whether the raster goes on from the earlier ones, with the same grid and sensor type. */
  add(raster: Raster, history: number, now: number): boolean {
    const frames = framesOf(raster);
    const { grid, time, sensorType, refresh, bands } = frames[frames.length - 1];
    if (grid.columns * grid.rows > MAX_CELLS) {
      throw new InputError(`${grid.columns} × ${grid.rows} cells are too many for a browser: the limit is 2048 × 2048`);
    }
    if (!frames.every((frame) => Math.abs(frame.time) <= LAST_DATE)) throw new InputError("a frame has no valid time");
    // A frame without readings may not know its type.
    const related = ({ frame }: Entry): boolean =>
      sameGrid(frame.grid, grid) && (!frame.sensorType || !sensorType || frame.sensorType === sensorType);
    const continues = this.entries.every(related);
    const movie = raster.kind === "movie";
    const earlier = continues && !movie && !this.movie ? this.entries.filter(({ frame }) => frame.time < time) : [];
    const entries = [...earlier, ...frames.map((frame) => ({ serial: ++lastSerial, frame }))];
    const room = Math.ceil(MAX_HISTORY_BYTES / (bands.value.length * Object.keys(bands).length));
    this.entries = movie ? entries : entries.slice(-Math.min(history, room));
    this.movie = movie;
    this.due = refresh === undefined ? undefined : now + 2 * refresh + 2 * SECOND;
    return continues;
  }

  /** Makes browsers fetch the frames again, since new settings may pack them differently. */
  renumber(): void {
    for (const entry of this.entries) entry.serial = ++lastSerial;
  }

  /** The frame nearest to a time; without one, the newest. */
  at(time?: number): Entry | undefined {
    if (time === undefined || this.entries.length === 0) return this.entries.at(-1);
    const gap = ({ frame }: Entry): number => Math.abs(frame.time - time);
    return this.entries.reduce((best, entry) => (gap(entry) < gap(best) ? entry : best));
  }

  /** The milliseconds until two frames in a row have been missed. */
  freshFor(now: number): number | undefined {
    return this.due === undefined ? undefined : this.due - now;
  }
}
