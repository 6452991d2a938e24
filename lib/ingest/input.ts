import { BatchBuilder, type Position, type Reading, type ReadingBatch, type Reject } from "../model/reading.js";
import type { ReaderSettings } from "./settings.js";
import { fieldsOf, type Layout, settingOf } from "./layout.js";
import type { Layouts } from "./layouts.js";
import { isModest, MAX_POSITIONS, MAX_WORD, SLICE } from "./limits.js";
import { measurementsOf } from "./measurements.js";
import { NumberReader } from "./numbers.js";
import { isAbsent, isObject } from "./paths.js";
import { isFix, type Positions } from "./positions.js";
import type { Preset, Role } from "./preset.js";
import { quote, quoteAll, Refusal, sentenceOf } from "./rejects.js";
import type { Roster } from "./roster.js";
import { type TimeOptions, TimeReader, withDate } from "./times.js";

/** What is known about a payload from outside it. */
export interface Envelope {
  /** The time of readings that give none. */
  arrival: number;
  topic?: string;
  /** An MQTT broker kept the message, for who knows how long. */
  retained?: boolean;
}

/** What a file or message, or a slice of one, gave. */
export interface Intake {
  batches: ReadingBatch[];
  rejects: Reject[];
  /** Records left out on purpose: other types, ignored sensors, a system's housekeeping. */
  skipped: number;
  /** Choices made for the user that they should know of. */
  notes: string[];
}

/** Reading that pauses after each slice of work. */
export type Slices<Result = void> = Generator<Intake, Result, void>;

/** What all the inputs of one reader share. */
export interface ReaderState {
  settings: ReaderSettings;
  layouts: Layouts;
  positions: Positions;
  roster: Roster;
  times: TimeOptions;
  ignored?: ReadonlySet<string>;
  /** Records only say where sensors are; whatever else they hold is passed over. */
  positionsOnly?: boolean;
}

/** One file or message on its way in: turns its records into readings, and collects them with the rejects. */
export class Input {
  readonly numbers: NumberReader;
  readonly times: TimeReader;
  /** The preset that the settings or the topic name. */
  readonly preset?: Preset;
  intake: Intake = { batches: [], rejects: [], skipped: 0, notes: [] };
  private builder?: BatchBuilder;
  private hold?: number;
  private records = 0;
  private unsettled: [record: unknown, layout: Layout, row: number | undefined][] = [];

  constructor(
    readonly reader: ReaderState,
    readonly envelope: Envelope,
  ) {
    this.numbers = new NumberReader(reader.settings.decimal);
    this.times = new TimeReader(reader.times, envelope.arrival);
    this.preset = reader.layouts.presetFor(envelope.topic);
  }

  /** Whether it is time to `take` a slice. */
  get full(): boolean {
    return this.records >= SLICE;
  }

  /** Whether the settings let every value and every sensor through unchanged. */
  get unfiltered(): boolean {
    const { valueScale, valueOffset, validRange, sentinels, ignore } = this.reader.settings;
    return valueScale === 1 && valueOffset === 0 && !validRange && !sentinels && !ignore && !this.reader.positionsOnly;
  }

  add(record: unknown, layout: Layout, row?: number): void {
    const refusal = this.offer(record, layout, row);
    if (!refusal) return;
    if (!refusal.unsettled || this.numbers.ended) return this.reject(refusal, fieldsOf(record, layout), row);
    this.unsettled.push([record, layout, row]);
    this.records++;
  }

  /** Like `add`, but keeps no hold of the record, and leaves a refusal to the caller. */
  offer(record: unknown, layout: Layout, row?: number): Refusal | undefined {
    const outcome = this.readingOf(record, layout);
    if (outcome instanceof Refusal) return outcome;
    this.records++;
    if (!outcome) return undefined;
    const hold = (this.reader.settings.hold ?? layout.preset?.hold) || undefined;
    if (hold !== this.hold) this.closeBatches();
    this.hold = hold;
    (this.builder ??= new BatchBuilder(hold)).add(outcome, row as number);
    return undefined;
  }

  /** Takes readings that need no closer look. */
  addBatch(batch: ReadingBatch): void {
    this.closeBatches();
    this.intake.batches.push(batch);
    this.records += batch.count;
  }

  reject({ code, reason }: Refusal, source: unknown, row?: number): void {
    this.intake.rejects.push({
      code,
      reason: sentenceOf(reason),
      source: isModest(source) ? source : undefined,
      ...(row !== undefined && { row }),
    });
    this.records++;
  }

  /** Hands over what was read since the last call. */
  take(): Intake {
    this.closeBatches();
    const { intake } = this;
    this.intake = { batches: [], rejects: [], skipped: 0, notes: [] };
    this.records = 0;
    return intake;
  }

  /** Reads again the records whose notation was in doubt, now that all the evidence is in. */
  *end(): Slices<Intake> {
    this.numbers.ended = true;
    for (const [record, layout, row] of this.unsettled) {
      if (this.full) yield this.take();
      this.add(record, layout, row);
    }
    return this.take();
  }

  private closeBatches(): void {
    if (this.builder) for (const batch of this.builder.take()) this.intake.batches.push(packed(batch));
    this.builder = undefined;
  }

  /** Nothing for a record that is skipped, or only says where its sensor is. */
  private readingOf(record: unknown, layout: Layout): Reading | Refusal | undefined {
    const { settings, roster, positions, ignored, positionsOnly } = this.reader;
    const { topic } = this.envelope;

    let id = wordOf(layout.id?.(record, topic), "id");
    if (id instanceof Refusal) return id;
    if (id === undefined && layout.required.id) return this.lacks("id", layout);
    const own = this.positionOf(record, layout);
    const given = positionsOnly ? undefined : layout.value?.(record, topic);
    const fromTopic = id === undefined || settings.idField?.startsWith("topic");
    if (id === undefined && topic && (!own || given === undefined)) id = roster.sensorOf(topic);
    if (id !== undefined && ignored?.has(id)) return this.skip();
    if (given === undefined) return this.learn(id, own, record, layout);

    const type = wordOf(layout.type?.(record, topic), "sensor type");
    if (type instanceof Refusal) return type;
    if (type === undefined && layout.required.type) return this.lacks("type", layout);
    const sensorType = settings.sensorType ?? type;
    if (type !== undefined && type !== sensorType) {
      roster.noteOtherType(type);
      return this.skip();
    }

    const value = this.valueOf(given);
    if (typeof value !== "number") return value;
    const time = this.timeOf(record, layout);
    if (typeof time !== "number") return time;
    const position = own ?? (id === undefined ? undefined : positions.get(id)) ?? roster.unplaced(id);
    if (position instanceof Refusal) return position;
    if (fromTopic && id !== undefined && topic && !settings.typeField && !type) {
      const clash = roster.claim(id, topic);
      if (clash) return clash;
    }
    return "lon" in position
      ? { id, sensorType, time, value, lon: position.lon, lat: position.lat }
      : { id, sensorType, time, value, x: position.x, y: position.y };
  }

  private skip(): undefined {
    this.intake.skipped++;
    return undefined;
  }

  private lacks(role: Role, layout: Layout): Refusal {
    const setting = settingOf(role);
    const path = quote(this.reader.settings[setting]);
    return new Refusal("no-field", `nothing is at ${path}, the ${setting}; the fields are ${quoteAll(layout.keys)}`);
  }

  private positionOf(record: unknown, layout: Layout): Position | Refusal | undefined {
    const { topic } = this.envelope;
    const east = layout.lon?.(record, topic);
    const north = layout.lat?.(record, topic);
    if (!isAbsent(east) || !isAbsent(north)) {
      const lon = this.numbers.readDegrees(east, "EW");
      const lat = this.numbers.readDegrees(north, "NS");
      if (isFix(lon, lat)) return { lon, lat };
      if (lon === 0 && lat === 0) return new Refusal("no-fix", "lon 0, lat 0 is what a GPS sends when it has no fix");
      const hint = Math.abs(lon) <= 90 && Math.abs(lat) <= 180 ? "; are they swapped?" : "";
      return new Refusal("bad-position", `lon ${quote(east)}, lat ${quote(north)} are not decimal degrees${hint}`);
    }
    const across = layout.x?.(record, topic);
    const up = layout.y?.(record, topic);
    if (isAbsent(across) && isAbsent(up)) return undefined;
    const x = this.numbers.read(across, "x");
    const y = this.numbers.read(up, "y");
    if (typeof x !== "number") return x;
    if (typeof y !== "number") return y;
    if (Number.isFinite(x) && Number.isFinite(y)) return { x, y };
    return new Refusal("bad-position", `x ${quote(across)}, y ${quote(up)} are not two numbers`);
  }

  private valueOf(given: unknown): number | Refusal {
    const { sentinels, valueScale, valueOffset, validRange } = this.reader.settings;
    const raw = this.numbers.read(given, "value");
    if (typeof raw !== "number") return raw;
    if (sentinels?.includes(raw)) return new Refusal("sentinel", `${raw} is listed in sentinels as meaning no value`);
    const value = raw * valueScale + valueOffset;
    if (!Number.isFinite(value)) return new Refusal("bad-value", `the value is ${quote(given)}, which is not a number`);
    if (validRange && (value < validRange[0] || value > validRange[1])) {
      return new Refusal("out-of-range", `${value} is outside validRange, ${validRange.join(" to ")}`);
    }
    return value;
  }

  private timeOf(record: unknown, layout: Layout): number | Refusal {
    const { settings, times } = this.reader;
    const { topic, arrival, retained } = this.envelope;
    if (settings.timeFormat !== "arrival") {
      const given = withDate(layout.time?.(record, topic), layout.date?.(record, topic));
      if (given === "") return new Refusal("no-time", "the time is empty");
      if (given !== undefined && given !== null) {
        const time = this.times.read(given);
        const unknownZone = layout.preset?.localTime && times.live && !times.zone && this.times.zoneless;
        if (!unknownZone && !(retained && isObject(given) && "secondsFromArrival" in given)) return time;
      } else if (layout.required.time) return this.lacks("time", layout);
    }
    if (!retained) return arrival;
    return new Refusal(
      "retained",
      "the broker kept this message, and it has no time of its own, so its age is unknown",
    );
  }

  /** A record with no value may be a position message. If it has other numbers, one of them may be the value. */
  private learn(
    id: string | undefined,
    own: Position | Refusal | undefined,
    record: unknown,
    layout: Layout,
  ): Refusal | undefined {
    const { settings, positions, positionsOnly } = this.reader;
    const placed = id !== undefined && own !== undefined && !(own instanceof Refusal);
    if (placed && !positions.learn(id, own)) {
      return new Refusal("too-many-sensors", `the positions of ${MAX_POSITIONS} sensors are known, which is the limit`);
    }
    if (positionsOnly) {
      if (own instanceof Refusal) return own;
      return placed ? undefined : new Refusal("no-position", "each entry needs an id, with x and y or lon and lat");
    }
    const numbers = measurementsOf(record, layout);
    if (numbers.length === 0 && own instanceof Refusal) return own;
    if (numbers.length === 0 && placed) return undefined;
    const choice = numbers.length > 0 ? `; set value to one of ${quoteAll(numbers)}` : " and no other measurement";
    return new Refusal("no-value", `there is no field ${quote(settings.value ?? "value")}${choice}`);
  }
}

/** A long batch in typed arrays, which the garbage collector need not move. For a short one they cost too much. */
function packed(batch: ReadingBatch): ReadingBatch {
  if (batch.count < 64) return batch;
  const [x, y, time, value] = [batch.x, batch.y, batch.time, batch.value].map((column) => new Float64Array(column));
  return { ...batch, x, y, time, value, row: batch.row && new Uint32Array(batch.row) };
}

/** An id or a sensor type as text. */
function wordOf(given: unknown, what: string): string | undefined | Refusal {
  if (typeof given === "string" && given.length <= MAX_WORD) return given || undefined;
  if (given === undefined || given === null) return undefined;
  if (typeof given === "number" || typeof given === "bigint") return String(given);
  const inner = isObject(given) ? (given.id ?? given.name) : undefined;
  if (inner !== undefined && !isObject(inner)) return wordOf(inner, what);
  return new Refusal("bad-id", `the ${what} is ${quote(given)}; it must be a number or up to ${MAX_WORD} characters`);
}
