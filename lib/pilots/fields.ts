import { projectionOf } from "../geo/crs.js";
import type { Projection } from "../geo/projection.js";
import { InputError } from "../model/errors.js";
import { cellsOf, type Frame } from "../model/frame.js";
import { cellAt } from "../model/grid.js";
import type { Inputs } from "./inputs.js";
import { everywhere, type Viewpoint, X, Y } from "./space-time.js";

const MAX_BYTES = 128 * 2 ** 20;
/** Enough to interpolate in time, however large they are. */
const MIN_FRAMES = 3;

interface Held {
  input: number;
  time: number;
  cells: Float32Array;
}

/** Makes frames the samples of an input: each holds at its own time, with the value of the cell at the position. */
export class Fields {
  private readonly held: Held[] = [];
  private bytes = 0;
  private last?: { crs: string; projection?: Projection };

  constructor(private readonly inputs: Inputs) {}

  /** Throws an InputError. */
  add(name: string, { grid, time, bands }: Frame): void {
    if (this.last?.crs !== grid.crs) this.last = { crs: grid.crs, projection: projectionOf(grid.crs) };
    const { projection } = this.last;
    const frame = { input: this.inputs.names.indexOf(name), time, cells: cellsOf(bands.value) };
    this.makeRoom(frame.cells.byteLength);
    const field = (viewpoint: Viewpoint): number => {
      const { degrees, at } = viewpoint;
      if (Number.isNaN(at[X] + at[Y])) viewpoint.lost = true;
      const [x, y] = degrees ? (projection?.forward(...degrees) ?? [NaN, NaN]) : at;
      return frame.cells[cellAt(grid, x, y)] ?? NaN;
    };
    this.inputs.addSample(frame.input, { span: everywhere(time), value: NaN, field });
    this.held.push(frame);
    this.bytes += frame.cells.byteLength;
  }

  private makeRoom(bytes: number): void {
    while (this.bytes + bytes > MAX_BYTES && this.held.length >= MIN_FRAMES) {
      const [oldest] = this.held;
      if (!(oldest.time < this.inputs.time)) {
        throw new InputError(`over ${MAX_BYTES / 2 ** 20} MB of frames are waiting for the other inputs`);
      }
      this.inputs.forget(oldest.input, oldest.time);
      this.bytes -= oldest.cells.byteLength;
      // The expired sample may stay in its tree for a while.
      oldest.cells = new Float32Array(0);
      this.held.shift();
    }
  }
}
