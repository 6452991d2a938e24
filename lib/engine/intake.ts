import { projectionOf } from "../geo/crs.js";
import type { Projection } from "../geo/projection.js";
import type { GridPaneIndex } from "../index/grid-pane-index.js";
import { ANONYMOUS } from "../index/rows.js";
import type { Series } from "../index/series.js";
import { quote } from "../ingest/rejects.js";
import { extentOf, longerSide } from "../model/grid.js";
import { readingAt, type ReadingBatch, type Reject } from "../model/reading.js";
import { formatBytes, formatTime } from "../model/units.js";
import type { ReplayClock } from "./clock/replay-clock.js";

/** The largest Float32, which is what a raster's cell holds. */
const MAX_VALUE = 3.4028234e38;
/** The year 9999. */
const MAX_TIME = 253_402_300_799_999;
const MAX_SENSOR_TYPES = 1000;
/** A Map holds 2²⁴ entries. */
const MAX_SENSORS = 16_000_000;
/** How many readings are taken between two looks at the memory. */
const MEMORY_STRIDE = 512;

/** The times that are of use now. */
export interface Admission {
  /** Readings must be after this, or held beyond it. */
  oldest: number;
  latest: number;
  /** On the replay clock, it is told of each reading that is taken. */
  clock?: ReplayClock;
  /** Readings up to this time cannot be taken just now. */
  blockedUpTo?: number;
}

export type Refusal = Pick<Reject, "code" | "reason">;

/** The paper's indexing operator: checks readings, puts them on the grid's plane and files them in the index. */
export class Intake {
  private readonly projection?: Projection;
  private readonly west: number;
  private readonly south: number;
  private readonly east: number;
  private readonly north: number;
  /** How many more readings are taken before the next look at the memory. */
  private credit = 0;

  constructor(
    private readonly index: GridPaneIndex,
    readonly memoryLimit: number,
  ) {
    const [west, south, east, north] = extentOf(index.grid);
    const margin = longerSide(index.grid);
    [this.west, this.south, this.east, this.north] = [west - margin, south - margin, east + margin, north + margin];
    this.projection = projectionOf(index.grid.crs);
  }

  /** Adds to `rejects`, and returns the readings that were taken. */
  insert(batch: ReadingBatch, admission: Admission, rejects: Reject[]): ReadingBatch {
    const { count, geographic, id, sensorType = "", hold = 0 } = batch;
    const { oldest, latest, clock, blockedUpTo = -Infinity } = admission;
    const crowded = this.index.series.size >= MAX_SENSOR_TYPES && !this.index.series.has(sensorType);
    let noRoom = crowded ? TOO_MANY_TYPES : undefined;
    let series: Series | undefined;
    let refused: Uint8Array | undefined;
    for (let i = 0; i < count; i++) {
      let x = batch.x[i];
      let y = batch.y[i];
      const time = batch.time[i];
      const value = batch.value[i];
      // Programs without types send null and "", which arithmetic would take for 0.
      const typed =
        typeof x === "number" && typeof y === "number" && typeof time === "number" && typeof value === "number";
      if (geographic && typed) [x, y] = this.project(x, y);
      const timely = typed && time + hold > oldest && time <= latest && Math.abs(time) <= MAX_TIME;
      if (this.credit === 0) noRoom ??= this.lookAtMemory(sensorType);
      if (timely && time > blockedUpTo && Math.abs(value) <= MAX_VALUE && this.reaches(x, y) && !noRoom) {
        this.credit--;
        series ??= this.index.open(sensorType, geographic);
        const sensor = series.add(x, y, time, value, id?.[i], hold);
        // A sensor that is alone has nobody else to confirm its time.
        clock?.observe(time, series.sensors.size > 1 ? sensor : ANONYMOUS);
      } else {
        const fault = this.faultOf(batch, i);
        // A full replay must still move on, or nothing would ever expire.
        if (noRoom && timely && !fault) clock?.observe(time, this.codeOf(sensorType, id?.[i]));
        const refusal = fault ?? (timely ? (noRoom ?? BLOCKED) : mistimed(time, admission));
        rejects.push({ ...refusal, reading: readingAt(batch, i), row: batch.row?.[i] ?? i + 1 });
        (refused ??= new Uint8Array(count))[i] = 1;
      }
    }
    return refused ? without(batch, refused) : batch;
  }

  /** Why no reading is taken while the memory is used up. */
  get memoryFull(): Refusal {
    const advice = "raise its memory setting, shorten the window or send fewer readings";
    return { code: "memory-full", reason: `The index is at its limit of ${formatBytes(this.memoryLimit)}: ${advice}.` };
  }

  private codeOf(sensorType: string, id: string | number | undefined): number {
    const sensors = this.index.series.get(sensorType)?.sensors;
    return (id !== undefined && sensors && sensors.size > 1 && sensors.find(id)) || ANONYMOUS;
  }

  private lookAtMemory(sensorType: string): Refusal | undefined {
    if (this.index.footprint >= this.memoryLimit) return this.memoryFull;
    if ((this.index.series.get(sensorType)?.sensors.size ?? 0) >= MAX_SENSORS) return TOO_MANY_IDS;
    this.credit = MEMORY_STRIDE;
    return undefined;
  }

  private project(lon: number, lat: number): [number, number] {
    return this.projection && onEarth(lon, lat) ? this.projection.forward(lon, lat) : [NaN, NaN];
  }

  private reaches(x: number, y: number): boolean {
    return x >= this.west && x <= this.east && y >= this.south && y <= this.north;
  }

  /** What is wrong with a reading whenever it comes. */
  private faultOf(batch: ReadingBatch, i: number): Refusal | undefined {
    const [x, y, time, value] = [batch.x[i], batch.y[i], batch.time[i], batch.value[i]];
    if (!Number.isFinite(value) || Math.abs(value) > MAX_VALUE) {
      return { code: "bad-value", reason: `The value ${quote(value)} is not a number that a map can hold.` };
    }
    if (!Number.isFinite(time) || Math.abs(time) > MAX_TIME) {
      return { code: "bad-time", reason: `The time ${quote(time)} is not a date in milliseconds since 1970.` };
    }
    if (!Number.isFinite(x) || !Number.isFinite(y)) {
      return { code: "bad-position", reason: `The position ${quote(x)}, ${quote(y)} is not two numbers.` };
    }
    if (batch.geographic && !this.projection) {
      const reason =
        "The reading has lon/lat, but the region is a plan: give the region's bounds in degrees, or its crs.";
      return { code: "wrong-coordinates", reason };
    }
    const reached = (a: number, b: number): boolean =>
      batch.geographic ? this.reaches(...this.project(a, b)) : this.reaches(a, b);
    if (reached(x, y)) return undefined;
    const place = batch.geographic ? `lon ${x}, lat ${y}` : `x ${x}, y ${y}`;
    let hint = "";
    if (reached(y, x)) hint = ` ${batch.geographic ? "Lon and lat" : "X and y"} look swapped.`;
    else if (batch.geographic && x === 0 && y === 0) hint = " A GPS without a fix sends this.";
    else if (!batch.geographic && this.reaches(...this.project(x, y)))
      hint = " They look like degrees: send them as lon and lat.";
    return batch.geographic && !onEarth(x, y)
      ? { code: "bad-position", reason: `There is no place at ${place}.${hint}` }
      : { code: "outside-region", reason: `The place at ${place} is more than the region's length outside it.${hint}` };
  }
}

const TOO_MANY_TYPES: Refusal = {
  code: "too-many-types",
  reason: `The index already holds ${MAX_SENSOR_TYPES} sensor types; check that the type is not taken from an id.`,
};

const TOO_MANY_IDS: Refusal = {
  code: "too-many-sensors",
  reason: `The index already holds ${MAX_SENSORS} sensors of this type; check that an id is not new with each reading.`,
};

const BLOCKED: Refusal = {
  code: "overloaded",
  reason: "Too many windows that closed before this reading came are still to be mapped; send it when they are out.",
};

function without(batch: ReadingBatch, refused: Uint8Array): ReadingBatch {
  const rows = [...refused.keys()].filter((row) => !refused[row]);
  const pick = <T>(column: ArrayLike<T>): T[] => rows.map((row) => column[row]);
  const [x, y, time, value] = [batch.x, batch.y, batch.time, batch.value].map(pick);
  return { ...batch, count: rows.length, x, y, time, value, id: batch.id && pick(batch.id), row: undefined };
}

function onEarth(lon: number, lat: number): boolean {
  return lon >= -180 && lon <= 360 && Math.abs(lat) <= 90;
}

function mistimed(time: number, { latest, clock }: Admission): Refusal {
  const when = `The time ${formatTime(time)}`;
  if (time > latest) {
    return {
      code: "in-future",
      reason: `${when} is over a minute in the future: check the sensor's clock and time zone.`,
    };
  }
  const advice = clock
    ? "the replay clock has passed it; send the readings in time order or as one batch, or raise the lateness"
    : "for recorded data, set the index to the replay clock";
  return { code: "too-old", reason: `${when} is too old for any window: ${advice}.` };
}
