import { listOf } from "../expression/tree.js";
import { isObject } from "../ingest/paths.js";
import { Refusal } from "../ingest/rejects.js";
import { parseJson } from "../ingest/text.js";
import { InputError } from "../model/errors.js";
import { asRaster, framesOf } from "../model/frame.js";
import { Fields } from "./fields.js";
import type { Inputs } from "./inputs.js";
import { type Envelope, inputNamed, readPayload } from "./payload.js";
import { WireReader } from "./wire.js";

/** Characters or bytes that are read in one step. */
const PIECE = 8192;
/** Sources of wire text whose header is remembered. */
const MAX_SOURCES = 1000;

export interface DataMessage extends Envelope {
  payload?: unknown;
  /** Tells the connection or the sequence that the message is a part of. */
  source?: string;
  /** The sequence ends with this message. */
  last?: boolean;
}

interface Source {
  reader: WireReader;
  /** Its messages are cut anywhere, not at the ends of lines. */
  raw: boolean;
}

/** Reads messages of every kind into a program's inputs. */
export class MessageReader {
  private readonly fields: Fields;
  private readonly sources = new Map<string, Source>();
  private problems = { count: 0, first: "" };

  /** `field` is the input that frames feed. */
  constructor(
    private readonly inputs: Inputs,
    private readonly field?: string,
  ) {
    inputs.checkName("field", field);
    this.fields = new Fields(inputs);
  }

  /** Works in small steps. What cannot be read is skipped, and named in one InputError at the end. */
  *read(message: DataMessage): Generator<void> {
    const { payload } = message;
    this.problems = { count: 0, first: "" };
    if (typeof payload === "string" || payload instanceof Uint8Array) yield* this.readText(payload, message);
    else yield* this.readData(payload, message);
    const { count, first } = this.problems;
    if (count > 0) throw new InputError(count > 1 ? `${first} (and ${count - 1} more problems)` : first);
  }

  private readonly report = (problem: string): void => {
    if (this.problems.count++ === 0) this.problems.first = problem;
  };

  private *readData(payload: unknown, envelope: Envelope): Generator<void> {
    for (const item of Array.isArray(payload) ? payload : [payload]) {
      try {
        if (isObject(item) && ["frame", "movie", "tile"].includes(item.kind as string)) this.readRaster(item, envelope);
        else readPayload(this.inputs, item, envelope);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.report(error.message);
      }
      yield;
    }
  }

  private readRaster(raster: unknown, { topic }: Envelope): void {
    const { names } = this.inputs;
    for (const frame of framesOf(asRaster(raster))) {
      const name = this.field ?? inputNamed(names, topic) ?? (names.length === 1 ? names[0] : undefined);
      if (!name) throw new InputError(`say which input frames feed, in Field input or msg.topic: ${listOf(names)}`);
      this.fields.add(name, frame);
    }
  }

  private *readText(payload: string | Uint8Array, message: DataMessage): Generator<void> {
    const key = message.source ?? `topic ${typeof message.topic === "string" ? message.topic : ""}`;
    const known = this.sources.get(key);
    const isBytes = typeof payload !== "string";
    const raw = message.source !== undefined && (known?.raw || isBytes || /[\r\n]/.test(payload));
    if (!raw || !known) {
      const text = isBytes ? new TextDecoder().decode(payload) : payload;
      const data = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
      if (data instanceof Refusal) return this.report(data.reason);
      const isWire = /^\s*(#|$)|:/.test(text) && data === undefined;
      if (!isWire) return yield* this.readData(data ?? text, message);
    }
    const source = known ?? { reader: new WireReader(this.inputs, this.report), raw };
    source.raw = raw;
    this.remember(key, source);
    for (let at = 0; at < payload.length; at += PIECE) yield source.reader.write(payload.slice(at, at + PIECE));
    if (!raw || message.last) source.reader.flush();
  }

  /** The source that has been quiet for longest makes room. */
  private remember(key: string, source: Source): void {
    this.sources.delete(key);
    this.sources.set(key, source);
    if (this.sources.size > MAX_SOURCES) this.sources.delete(this.sources.keys().next().value as string);
  }
}
