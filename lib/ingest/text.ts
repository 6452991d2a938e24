import { messageOf } from "../model/errors.js";
import type { Input, Intake, Slices } from "./input.js";
import { MAX_TEXT } from "./limits.js";
import { readData } from "./objects.js";
import { isObject } from "./paths.js";
import type { Preset } from "./preset.js";
import { Refusal } from "./rejects.js";
import { linesOf, openTable } from "./table.js";

/** The lines in which a header is looked for. */
const HEAD_LINES = 100;
/** The characters decoded and split at a time. */
const PIECE = 32 * 1024;
const JSON_START = /^\s*(\{|\[\s*([[{\]]|$))/;

export const TOO_LARGE = new Refusal("too-large", `a message, line or JSON document is over ${MAX_TEXT / 2 ** 20} MB`);

/** Reads the next lines of a text whose format is known. Each ends in "\n". */
type LineReader = (lines: string, last: boolean) => Slices;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // Python and many firmwares write NaN, which JSON lacks. It must cost one reading, not the whole list.
    const mended = text.replace(/([:,[]\s*)(-?(?:nan|inf|infinity))(?=\s*[,\]}])/gi, '$1"$2"');
    if (mended !== text) return parseJson(mended);
    return new Refusal("bad-json", `the text is not valid JSON: ${messageOf(error).replace(/\p{Cc}+/gu, " ")}`);
  }
}

/** A text that arrives in pieces: CSV and its kin, JSON, JSON Lines, or a log of sentences. */
export class TextInput {
  private decoder?: InstanceType<typeof TextDecoder>;
  /** The start of a line whose end has not come. */
  private partial = "";
  private afterReturn = false;
  private head: string[] = [];
  private headSize = 0;
  private row = 0;
  private document = "";
  private readLines?: LineReader;

  constructor(private readonly input: Input) {}

  *write(chunk: string | Uint8Array): Slices {
    for (let start = 0; start < chunk.length; start += PIECE) {
      if (start > 0) yield this.input.take();
      const piece =
        typeof chunk === "string"
          ? chunk.slice(start, start + PIECE)
          : this.decode(chunk.subarray(start, start + PIECE));
      const text = this.afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
      if (piece) this.afterReturn = piece.endsWith("\r");
      const unix = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
      const end = unix.lastIndexOf("\n") + 1;
      const lines = end > 0 ? this.partial + unix.slice(0, end) : "";
      this.partial = end > 0 ? unix.slice(end) : this.partial + unix;
      if (this.partial.length > MAX_TEXT) this.giveUp(TOO_LARGE);
      if (lines) yield* this.accept(lines, false);
    }
  }

  /** Hands over what has been read so far. */
  take(): Intake {
    return this.input.take();
  }

  /** Returns the last slice. */
  *end(): Slices<Intake> {
    yield* this.accept(`${this.partial}${this.decoder?.decode() ?? ""}\n`, true);
    return yield* this.input.end();
  }

  private decode(bytes: Uint8Array): string {
    this.decoder ??= new TextDecoder(this.input.reader.settings.encoding);
    return this.decoder.decode(bytes, { stream: true });
  }

  private *accept(lines: string, last: boolean): Slices {
    if (this.readLines) return yield* this.readLines(lines, last);
    const head = (this.head = this.head.concat(linesOf(lines)));
    this.headSize += lines.length;
    if (head.length < HEAD_LINES && this.headSize < MAX_TEXT && !last) return;
    this.head = [];
    head[0] = head[0].replace(/^\uFEFF/, "");
    const content = head.slice(0, HEAD_LINES).filter((line) => line.trim() && !/^(#|\/\/)/.test(line));
    const sentence = this.input.reader.layouts.presets.find(({ sentence }) =>
      content.some((line) => sentence?.start.test(line)),
    );

    if (sentence) this.readLines = (lines) => this.eachLine(lines, sentence);
    else if (content.length === 0 && last) return;
    else if (isJsonLines(content)) this.readLines = (lines) => this.eachLine(lines);
    else if (JSON_START.test(content[0] ?? "")) this.readLines = this.wholeJson.bind(this);
    else {
      const table = openTable(this.input, head.slice(0, HEAD_LINES));
      if (table instanceof Refusal) return this.giveUp(table, content[0]);
      head.splice(0, table.preamble);
      this.readLines = table.read.bind(table);
    }
    yield* this.readLines(head.map((line) => `${line}\n`).join(""), last);
  }

  /** Rejects the text as a whole, and passes over the rest of it. */
  private giveUp(refusal: Refusal, source?: string): void {
    this.input.reject(refusal, source?.slice(0, 1000));
    this.partial = this.document = "";
    this.readLines = function* () {};
  }

  private *eachLine(lines: string, log?: Preset): Slices {
    for (const padded of linesOf(lines)) {
      const [line, row] = [padded.trim(), ++this.row];
      if (!line || line.startsWith("#")) continue;
      if (log) this.readSentence(log, line, row);
      else yield* this.readJson(line, row);
      if (this.input.full) yield this.input.take();
    }
  }

  private *wholeJson(lines: string, last: boolean): Slices {
    this.document += lines;
    if (this.document.length > MAX_TEXT) this.giveUp(TOO_LARGE);
    else if (last) yield* this.readJson(this.document);
  }

  private *readJson(text: string, row?: number): Slices {
    const data = parseJson(text);
    if (data instanceof Refusal) this.input.reject(data, text.slice(0, 1000), row);
    else yield* readData(this.input, data, row);
  }

  private readSentence(preset: Preset, line: string, row: number): void {
    const { input } = this;
    // Loggers put other sentences, such as their status, between the readings.
    const record = preset.sentence?.start.test(line) ? preset.sentence.read(line) : undefined;
    if (record instanceof Refusal) input.reject(record, line, row);
    else if (record) input.add(record, input.reader.layouts.ofObject(Object.keys(record), preset), row);
    else if (line.startsWith("$")) input.intake.skipped++;
    else input.reject(new Refusal("bad-row", "the line is not one of the log's sentences"), line, row);
  }
}

/** Several lines that are each whole JSON. The first may be damaged, as in a log that was cut. */
function isJsonLines([first, ...rest]: string[]): boolean {
  const whole = (line: string): boolean => {
    const data = JSON_START.test(line) ? parseJson(line) : undefined;
    return isObject(data) && !(data instanceof Refusal);
  };
  if (rest.length === 0) return false;
  return whole(first) || rest.filter(whole).length > rest.length / 2;
}
