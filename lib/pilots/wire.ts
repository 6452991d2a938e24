import { listOf } from "../expression/tree.js";
import { parsePlain } from "../ingest/numbers.js";
import { quote, quoteAll } from "../ingest/rejects.js";
import { InputError } from "../model/errors.js";
import type { Inputs } from "./inputs.js";
import { type DataRecord, everywhere, setRange, type Span } from "./space-time.js";
import { formatWireTime, parseInterval, TIME_FORMS } from "./wire-time.js";

export const MAX_LINE = 65_536;
/** Ends each line. One by itself ends the stream. */
export const END_OF_LINE = "\r\n";

const NAME = /^[\p{L}_][\p{L}\d_.]*$/u;
/** A dash is a minus sign unless it follows a number. */
const RANGE_MARK = /~|-(?<=[\d.] ?-)/;

export function formatHeader(names: readonly string[]): string {
  return `#${names.join(",")}${END_OF_LINE}`;
}

/** A value that is NaN is left empty. With no values there is no line. */
export function formatLine(time: number, values: readonly number[]): string {
  if (values.every(Number.isNaN)) return "";
  let cells = "";
  for (let i = 0; i < values.length; i++) cells += `${i > 0 ? "," : ""}${Number.isNaN(values[i]) ? "" : values[i]}`;
  return `:${formatWireTime(time)}:${cells}${END_OF_LINE}`;
}

function numberIn(text: string): number {
  const number = parsePlain(text.trim());
  if (Number.isFinite(number)) return number;
  throw new InputError(`${quote(text)} is not a number`);
}

/** Reads `x,y,z` or `x0,y0,z0-x1,y1,z1`, or as much of it as is given, into a span. */
function readPlace(text: string, span: Span): void {
  const corners = text.split(RANGE_MARK).map((corner) => corner.split(",").map(numberIn));
  const [one, other = one] = corners;
  if (corners.length > 2 || one.length > 3 || other.length !== one.length) {
    throw new InputError(`${quote(text)} is neither a point of up to three coordinates nor two such corners`);
  }
  one.forEach((value, axis) => setRange(span, axis, value, other[axis]));
}

/** Reads `place:time:values`. Throws an InputError. */
export function parseLine(line: string, names: readonly string[]): DataRecord {
  // An ISO time has colons of its own.
  const first = line.indexOf(":");
  let last = line.length - 1;
  while (last > first && line[last] !== ":") last--;
  if (first === last) throw new InputError(`${quote(line)} is not place:time:values`);
  const time = line.slice(first + 1, last).trim();
  const [start, end] = parseInterval(time);
  if (time && Number.isNaN(start + end)) throw new InputError(`${quote(time)} is not a time; use ${TIME_FORMS}`);
  if (start > end) throw new InputError(`${quote(time)} ends before it starts`);
  const span = everywhere(start, end);
  if (first > 0) readPlace(line.slice(0, first), span);
  const values = valuesIn(line, last + 1);
  if (values.length === names.length) return { names, span, values };
  throw new InputError(`expected a value for each of ${quoteAll(names)}, but found ${values.length}`);
}

/** An empty cell is NaN. */
function valuesIn(line: string, start: number): number[] {
  const values: number[] = [];
  for (let from = start, to; from <= line.length; from = to + 1) {
    to = line.indexOf(",", from);
    if (to < 0) to = line.length;
    const cell = line.slice(from, to).trim();
    values.push(cell === "" ? NaN : numberIn(cell));
  }
  return values;
}

/** Reads one stream of the wire format, cut anywhere, into a program's inputs. A bad line is reported and skipped. */
export class WireReader {
  private names?: string[];
  private line = 0;
  /** The start of a line whose end has not come. */
  private partial = "";
  private overlong = false;
  private afterReturn = false;
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly inputs: Pick<Inputs, "add" | "takes" | "names">,
    private readonly report: (problem: string, cause?: InputError) => void,
  ) {}

  write(piece: string | Uint8Array): void {
    const text = typeof piece === "string" ? piece : this.decoder.decode(piece, { stream: true });
    if (text === "") return;
    const parts = text.slice(this.afterReturn && text[0] === "\n" ? 1 : 0).split(/\r\n?|\n/);
    this.afterReturn = text.endsWith("\r");
    for (let i = 0; i < parts.length; i++) {
      if (i > 0) this.endLine();
      if (!this.overlong) this.partial += parts[i];
      if (this.partial.length <= MAX_LINE) continue;
      this.report(`line ${this.line + 1}: it is over ${MAX_LINE.toLocaleString("en")} characters long`);
      this.partial = "";
      this.overlong = true;
    }
  }

  /** Takes what is left as a whole line, as at the end of a file. */
  flush(): void {
    if (this.partial || this.overlong) this.endLine();
  }

  /** Drops what is left: when a connection breaks, 12 may be the start of 125. */
  abandon(): void {
    if (this.partial.trim()) this.report(`line ${this.line + 1}: the connection closed before the line's end`);
  }

  private endLine(): void {
    const line = this.partial.trim();
    this.partial = "";
    this.overlong = false;
    this.line++;
    try {
      if (line.startsWith("#")) this.readHeader(line);
      else if (line && !this.names) throw new InputError(`${quote(line)} comes before a header such as #a,b`);
      else if (line && this.names) this.inputs.add(parseLine(line, this.names));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.report(`line ${this.line}: ${error.message}`, error);
    }
  }

  private readHeader(line: string): void {
    const names = line
      .slice(1)
      .split(",")
      .map((name) => name.trim());
    // Where every line ends in a comma, the last column has no name.
    const named = line.endsWith(",") ? names.slice(0, -1) : names;
    // The values that follow a bad header must not be taken for the last one's.
    this.names = undefined;
    if (!named.every((name) => NAME.test(name)) || new Set(names).size < names.length) {
      throw new InputError(`${quote(line)} is not a header of different names, such as #a,b`);
    }
    this.names = names;
    if (names.some((name) => this.inputs.takes(name))) return;
    throw new InputError(`${quote(line)} names no input; expected ${listOf(this.inputs.names)}`);
  }
}
