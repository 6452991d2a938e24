import { listOf } from "../expression/tree.js";
import { InputError, SettingError } from "../model/errors.js";
import { formatDuration, formatTime, HOUR, MINUTE } from "../model/units.js";
import type { PilotsSettings } from "../settings/pilots.js";
import type { Program } from "./program.js";
import { AXES, type Coordinates, type DataRecord, END, START, T, Viewpoint, X, Y, Z } from "./space-time.js";
import type { Sample } from "./span-tree.js";
import { Stream } from "./stream.js";

/** A tree of this many is built in a few milliseconds. */
const CHUNK_SIZE = 4096;
const SPACE = [X, Y, Z];
const CLOSEST_IN_TIME = { methods: [{ axes: [T], count: 1 }], interpolation: { axes: [], count: 1 } };

export interface InputsOptions {
  /** The wall clock, which makes the run a live one. */
  now?: () => number;
  /** All the data comes before the first tick, and nothing waits meanwhile. */
  allAtOnce?: boolean;
  warn?(text: string): void;
}

/** The paper's data selection module: it stores what comes, and gives each input one value at a place and time. */
export class Inputs {
  readonly names: string[];
  /** Undefined until a setting or the data has said. */
  coordinates?: Coordinates;
  /** The first and the last time in the data. */
  first = Infinity;
  last = -Infinity;
  /** Whether the last `select` lacked the position for some input. */
  lost = false;
  private readonly viewpoint = new Viewpoint();
  private readonly streams: Stream[];
  /** The position over time, by axis. */
  private readonly track: Stream[];
  private readonly fixed: number[];
  private readonly keep: number;
  /** Some sample has come that cannot be selected without the position. */
  private needsPosition = false;

  constructor(
    private readonly program: Program,
    private readonly settings: PilotsSettings,
    private readonly options: InputsOptions = {},
  ) {
    this.names = program.inputs.map(({ name }) => name);
    this.checkName("follow", settings.follow);
    this.coordinates = settings.coordinates === "auto" ? undefined : settings.coordinates;
    this.fixed = SPACE.map((axis) => settings.position?.[axis] ?? NaN);
    const slowest = Math.max(...[...program.errors, ...program.outputs].map(({ period }) => period));
    this.keep = settings.keep ?? Math.max(HOUR, 10 * slowest);
    const chunkSize = options.allAtOnce ? Infinity : CHUNK_SIZE;
    this.streams = program.inputs.map((input) => new Stream(input, this.viewpoint, { keep: this.keep, chunkSize }));
    this.track = SPACE.map(
      () => new Stream(CLOSEST_IN_TIME, this.viewpoint, { keep: MINUTE, lasting: true, chunkSize }),
    );
  }

  /** Throws a SettingError if a setting names something that is no input. */
  checkName(setting: string, name: string | undefined): void {
    if (name === undefined || this.names.includes(name)) return;
    throw new SettingError(setting, `"${name}" is not an input; expected ${listOf(this.names)}`);
  }

  /** Whether a variable is an input or a part of the position. */
  takes(name: string): boolean {
    return this.names.includes(name) || axisNamed(name) >= 0;
  }

  /** Learns from a message's spelling what x and y are. Throws an InputError if that mixes degrees with lengths. */
  expect(spelled: "lonlat" | "plane"): void {
    this.coordinates ??= spelled;
    if (spelled === "lonlat" && this.coordinates === "plane") {
      throw new InputError("got lon and lat, but places are x and y on a plane");
    }
    if (spelled === "plane" && this.coordinates !== "plane" && this.settings.coordinates === "auto") {
      throw new InputError("got x and y, but places are lon and lat; if these are degrees too, set coordinates");
    }
  }

  /** The time of the last tick; NaN before the first. */
  get time(): number {
    return this.viewpoint.at[T];
  }

  /** Stores the values that the program has a use for. Throws an InputError. */
  add({ names, values, span }: DataRecord): void {
    if (Number.isNaN(span[START]) && this.options.now) span[START] = span[END] = this.options.now();
    for (let i = 0; i < names.length; i++) {
      const value = values[i];
      if (Number.isNaN(value)) continue;
      const input = this.names.indexOf(names[i]);
      if (input >= 0) this.addSample(input, { span, value });
      const axis = axisNamed(names[i]);
      if (axis >= 0) this.move(axis, { span, value });
      if (names[i] !== this.settings.follow) continue;
      for (const axis of SPACE) this.move(axis, { span, value: (span[2 * axis] + span[2 * axis + 1]) / 2 });
    }
  }

  /** Throws an InputError. */
  addSample(input: number, sample: Sample): void {
    const { name, timed, methods } = this.program.inputs[input];
    const end = sample.span[END];
    if (!timed) sample = { ...sample, span: sample.span.with(START, -Infinity).with(END, Infinity) };
    else if (Number.isNaN(end)) throw new InputError(`${name} has no time, which the replay clock needs`);
    else if (end < (this.options.now?.() ?? this.time) - this.keep) {
      const remedy = this.options.now ? "recorded data needs the replay clock" : "the replay has gone past it";
      throw new InputError(`${name} at ${formatTime(end)} is over ${formatDuration(this.keep)} old; ${remedy}`);
    }
    this.store(name, this.streams[input], sample);
    const isPlaced = (axis: number): boolean => axis !== T && sample.span[2 * axis] > -Infinity;
    this.needsPosition ||= sample.field !== undefined || methods.some(({ axes }) => axes.some(isPlaced));
  }

  /** Lets an input's samples that end at `time` or before expire now. */
  forget(input: number, time: number): void {
    this.streams[input].expire(time + 0.001);
  }

  /** Writes each input's value at a time into its slot; NaN if it has none. */
  select(time: number, slots: Float64Array): void {
    const { viewpoint, track, streams } = this;
    viewpoint.at[T] = time;
    for (let axis = X; axis <= Z; axis++)
      viewpoint.at[axis] = track[axis].size > 0 ? track[axis].value() : this.fixed[axis];
    viewpoint.measureIn(this.coordinates);
    this.lost = false;
    for (let i = 0; i < streams.length; i++) {
      slots[i] = streams[i].value();
      this.lost ||= viewpoint.lost;
    }
  }

  /** The input or the position whose data has got least far, and the time that it has reached. */
  slowest(): { name: string; time: number } {
    let slowest = { name: "", time: Infinity };
    const look = (name: string, { newest }: Stream): void => {
      if (newest < slowest.time) slowest = { name, time: newest };
    };
    this.streams.forEach((stream, i) => look(this.names[i], stream));
    const tracked = this.track.filter(({ size }) => size > 0);
    const isAwaited = this.needsPosition && tracked.length === 0 && this.fixed.every(Number.isNaN);
    for (const stream of isAwaited ? this.track : tracked) look("the position", stream);
    return slowest;
  }

  private move(axis: number, sample: Sample): void {
    if (Number.isNaN(sample.value)) return;
    if (Number.isNaN(sample.span[START])) this.fixed[axis] = sample.value;
    else this.store(AXES[axis], this.track[axis], sample);
  }

  private store(name: string, stream: Stream, sample: Sample): void {
    const { capacity } = this.settings;
    if (stream.size >= capacity) {
      const most = capacity.toLocaleString("en");
      if (!stream.shed(this.options.now?.() ?? this.time)) {
        throw new SettingError("capacity", `${name} has ${most} samples waiting; raise it`);
      }
      this.options.warn?.(`${name} has ${most} samples, its capacity: the oldest expire early`);
    }
    stream.add(sample);
    if (sample.span[END] === Infinity) return;
    this.first = Math.min(this.first, sample.span[START]);
    this.last = Math.max(this.last, sample.span[END]);
  }
}

function axisNamed(name: string): number {
  return name === "x" ? X : name === "y" ? Y : name === "z" ? Z : -1;
}
