import { SettingError } from "../model/errors.js";
import type { Position } from "../model/reading.js";
import { type OptionsOf, parseSettings } from "../settings/declare.js";
import { type ReaderSettings, readerSettings } from "./settings.js";
import { type Envelope, Input, type Intake, type ReaderState, type Slices } from "./input.js";
import { Layouts } from "./layouts.js";
import { MAX_TEXT, MAX_WORD } from "./limits.js";
import { readBare, readData } from "./objects.js";
import { isObject } from "./paths.js";
import { Positions } from "./positions.js";
import { explain, quote, Refusal } from "./rejects.js";
import { Roster } from "./roster.js";
import { parseJson, TextInput, TOO_LARGE } from "./text.js";
import { TimeZone } from "./zone.js";

export type { Envelope, Intake, Slices, TextInput };

/** Up to this size, a payload is tried as one JSON value or a bare number before it is taken for a file. */
const SHORT_TEXT = 64 * 1024;

/** Turns payloads and files into readings. It does no I/O, and runs in a browser too. */
export class Reader {
  readonly positions: Positions;
  readonly roster: Roster;
  private readonly state: ReaderState;
  private readonly decoder: InstanceType<typeof TextDecoder>;

  /** `live` says that readings are about as old as their arrival. Throws a SettingError for a bad table. */
  constructor(settings: ReaderSettings, { live = false } = {}) {
    this.positions = new Positions(settings.positions ? parsePositions(settings.positions) : undefined);
    this.state = stateOf(settings, this.positions, live);
    this.roster = this.state.roster;
    this.decoder = new TextDecoder(settings.encoding);
  }

  /** Reads a whole payload: an object, a list, columns, a bare number, or text or bytes in any of the formats. */
  read(payload: unknown, envelope: Envelope = { arrival: Date.now() }): Intake {
    return gather(this.slices(payload, envelope));
  }

  /** Reads a payload a few milliseconds at a time. It returns the last slice, so a small payload never yields. */
  slices(payload: unknown, envelope: Envelope): Slices<Intake> {
    return readPayload(new Input(this.state, envelope), payload, this.decoder);
  }

  /** For a file or stream that comes in pieces. */
  openText(envelope: Envelope): TextInput {
    return new TextInput(new Input(this.state, envelope));
  }

  /** Learns a table of positions: CSV, a list of `{id, x, y}`, or an object of positions by id. */
  learnPositions(table: unknown): Intake {
    return learn(table, this.positions);
  }
}

/** A reader for settings that are spelled as in a flow. Throws a SettingError. */
export function createReader(options: OptionsOf<typeof readerSettings> = {}, clock?: { live?: boolean }): Reader {
  return new Reader(parseSettings(readerSettings, options), clock);
}

function stateOf(settings: ReaderSettings, positions: Positions, live: boolean): ReaderState {
  const { timeFormat, timeZone, ignore } = settings;
  return {
    settings,
    positions,
    layouts: new Layouts(settings),
    roster: new Roster(positions),
    times: { format: timeFormat, zone: timeZone ? new TimeZone(timeZone) : undefined, live },
    ignored: ignore && new Set(ignore),
  };
}

function* readPayload(input: Input, payload: unknown, decoder: InstanceType<typeof TextDecoder>): Slices<Intake> {
  const { topic } = input.envelope;
  if (topic && input.preset?.housekeeping?.test(topic)) {
    input.intake.skipped++;
  } else if (typeof payload !== "string" && !(payload instanceof Uint8Array)) {
    yield* readData(input, payload);
  } else if (payload.length > MAX_TEXT) {
    input.reject(TOO_LARGE, undefined);
  } else {
    const short =
      payload.length > SHORT_TEXT ? undefined : typeof payload === "string" ? payload : decoder.decode(payload);
    const text = short?.trim();
    const data = text && /^["[{]/.test(text) ? parseJson(text) : undefined;
    if (data !== undefined && !(data instanceof Refusal)) yield* readData(input, data);
    else if (
      text !== undefined &&
      text.length <= MAX_WORD &&
      !/^[[{$]|[\r\n]/.test(text) &&
      !input.reader.positionsOnly
    )
      readBare(input, text);
    else {
      const file = new TextInput(input);
      yield* file.write(payload);
      return yield* file.end();
    }
  }
  return yield* input.end();
}

function gather(slices: Slices<Intake>): Intake {
  let step = slices.next();
  if (step.done) return step.value;
  const parts = [step.value];
  while (!step.done) parts.push((step = slices.next()).value);
  return {
    batches: parts.flatMap((part) => part.batches),
    rejects: parts.flatMap((part) => part.rejects),
    skipped: parts.reduce((sum, part) => sum + part.skipped, 0),
    notes: parts.flatMap((part) => part.notes),
  };
}

function learn(table: unknown, positions: Positions): Intake {
  const state = { ...stateOf(parseSettings(readerSettings, {}), positions, false), positionsOnly: true };
  const byId =
    isObject(table) && !Array.isArray(table) && !ArrayBuffer.isView(table) && Object.values(table).every(isObject);
  const entries = byId ? Object.entries(table).map(([id, position]) => ({ ...(position as object), id })) : table;
  return gather(readPayload(new Input(state, { arrival: 0 }), entries, new TextDecoder()));
}

/** Reads the `positions` setting. Throws a SettingError. */
export function parsePositions(text: string): Map<string, Position> {
  const table = new Map<string, Position>();
  const positions = new Positions();
  positions.onChange = (id) => {
    if (table.has(id)) throw new SettingError("positions", `${quote(id)} is listed in two places`);
    table.set(id, positions.get(id) as Position);
  };
  const [reject] = learn(text, positions).rejects;
  if (reject) throw new SettingError("positions", explain(reject));
  return table;
}
