import type { Envelope, Intake, Reader, Slices, TextInput } from "../../lib/ingest/reader.js";
import type { Message } from "../shared/runtime.js";

/** Sequences that never end are forgotten, oldest first. */
const MAX_OPEN = 1000;

interface Parts {
  id?: unknown;
  index?: number;
  count?: number;
  /** The sequence that this one was split from. */
  parts?: Parts;
  /** What the pieces of a text were split at. */
  ch?: unknown;
}

interface Sequence {
  seen: number;
  count?: number;
  text?: TextInput;
}

/** Follows `msg.parts` sequences. The lines or chunks of a file are read as the one text that they make. */
export class Sequences {
  private readonly open = new Map<unknown, Sequence>();

  constructor(private readonly reader: Reader) {}

  /** A message's readings, and whether more of its sequence is to come. */
  read(message: Message, payload: unknown, envelope: Envelope): { slices: Slices<Intake>; more: boolean } {
    const parts = message.parts as Parts | undefined;
    if (parts?.id === undefined) return { slices: this.reader.slices(payload, envelope), more: false };

    const sequence = this.open.get(parts.id) ?? { seen: 0 };
    sequence.count ??= parts.count;
    const going = ++sequence.seen < (sequence.count ?? Infinity) && !message.complete;
    const outer = parts.parts;
    const more = going || (outer?.index !== undefined && outer.index + 1 !== outer.count);
    if (going) this.open.set(parts.id, sequence);
    else this.open.delete(parts.id);
    if (this.open.size > MAX_OPEN) this.open.delete(this.open.keys().next().value);

    const isLine = typeof payload === "string" && (parts.ch === "\n" || parts.ch === "\r\n");
    const isChunk = parts.ch === "" && (Buffer.isBuffer(payload) || typeof payload === "string" || sequence.text);
    if (!isLine && !isChunk) return { slices: this.reader.slices(payload, envelope), more };
    sequence.text ??= this.reader.openText(envelope);
    const piece = isLine ? `${payload}\n` : ((payload ?? "") as string | Buffer);
    return { slices: readPiece(sequence.text, piece, going), more };
  }

  clear(): void {
    this.open.clear();
  }
}

function* readPiece(text: TextInput, piece: string | Buffer, more: boolean): Slices<Intake> {
  yield* text.write(piece);
  return more ? text.take() : yield* text.end();
}
