import type { Input, Slices } from "./input.js";
import { hasPosition, type Layout, pathOf, plainName, ROLES, settingOf } from "./layout.js";
import { loadCsv } from "./libraries.js";
import { MAX_FIELDS } from "./limits.js";
import type { Role } from "./preset.js";
import { quote, quoteAll, Refusal } from "./rejects.js";
import { TableColumns } from "./table-columns.js";
import { TidyRows } from "./tidy-rows.js";
import { CLOCK } from "./times.js";

const DELIMITERS = [",", ";", "\t", "|", " "];
const DATE = /^\d{1,4}([-/.])\d\d?\1\d{1,4}\b/;

/** The lines that a quoted cell may span. */
const MAX_CELL_LINES = 100;
/** The characters from which it pays to gather columns. */
const LONG_TEXT = 4096;

/** The lines of a text in which each ends in "\n". */
export function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

/** Finds the header among a text's first lines: the one that names the most parts of a reading. */
export function openTable(input: Input, lines: string[]): Table | Refusal {
  let best: { layout: Layout; delimiter: string; at: number; score: number } | undefined;
  for (const [at, line] of lines.entries()) {
    // A header has words, and the rows below the best one so far need no second look.
    if (!/\p{L}/u.test(line) || (best && best.score >= 3 && at > best.at + 20)) continue;
    for (const delimiter of DELIMITERS.filter((delimiter) => line.includes(delimiter))) {
      const header = line.length < 100 * MAX_FIELDS ? cellsOf(line, delimiter) : undefined;
      if (!header || header.length > MAX_FIELDS) continue;
      const layout = input.reader.layouts.ofTable(header);
      // A title is words between spaces too, so such a header must also be as wide as the next line.
      if (delimiter === " " && cellsOf(lines[at + 1] ?? "", " ")?.length !== header.length) continue;
      const score = Object.keys(layout.keyOf).length - (delimiter === " " ? 0.5 : 0);
      if (score > (best?.score ?? 0)) best = { layout, delimiter, at, score };
    }
  }
  if (!best) {
    const found = quote(lines.find((line) => line.trim()) ?? "");
    const fix = "name the columns id, time, lon, lat (or x, y) and value, or set their fields";
    return new Refusal(
      "no-header",
      `found no JSON and no header in text that starts ${found}; ${fix}. If it is not UTF-8, set encoding`,
    );
  }
  const { delimiter, at } = best;
  const rows = lines.slice(at + 1).map((line) => cellsOf(line, delimiter) ?? []);
  const layout = completed(input, best.layout, rows);
  return faultOf(input, layout) ?? new Table(input, layout, delimiter, at + 1);
}

/** Gives a role that no name filled to the only column that could have it. */
function completed(input: Input, found: Layout, rows: string[][]): Layout {
  const { settings, layouts, positionsOnly } = input.reader;
  const { notes } = input.intake;
  const holds = (pattern: RegExp, key = ""): boolean =>
    rows.some((row) => pattern.test(row[found.keys.indexOf(key)] ?? ""));
  let spare = found.keys.filter((key) => key && !Object.values(found.keyOf).includes(key));
  const guesses: Record<string, string> = {};
  const guess = (role: Role, candidates: string[]): void => {
    if (found[role] || settings[settingOf(role)] || candidates.length !== 1) return;
    guesses[settingOf(role)] = candidates[0];
    spare = spare.filter((key) => key !== candidates[0]);
    if (!positionsOnly) notes.push(`Took column ${quote(candidates[0])} as the ${role}.`);
  };
  const sparesLike = (pattern: RegExp): string[] => spare.filter((key) => holds(pattern, key));

  if (positionsOnly) guess("id", spare);
  else {
    if (settings.timeField !== "none") {
      if (!found.time || holds(CLOCK, found.keyOf.time)) guess("date", sparesLike(DATE));
      if (found.date || guesses.dateField) guess("time", sparesLike(CLOCK));
    }
    guess("value", spare);
    if (!found.time && !found.date && !guesses.dateField && !settings.timeField && spare.length > 0) {
      notes.push(`Found no time column. If one of ${quoteAll(spare)} is the time, set timeField.`);
    }
  }
  return layouts.ofTable([...found.keys], { ...settings, ...guesses });
}

/** What would spoil every row. */
function faultOf(input: Input, layout: Layout): Refusal | undefined {
  const { settings, positionsOnly } = input.reader;
  const fault = (problem: string): Refusal =>
    new Refusal("no-header", `${problem}; the columns are ${quoteAll(layout.keys, 30)}`);
  for (const role of ROLES) {
    const [setting, key] = [settingOf(role), layout.keyOf[role]];
    const path = pathOf(settings, role);
    if (path && !layout[role]) return fault(`there is no column ${quote(path)}, which ${setting} names`);
    const twins = layout.keys.filter((other) => (path ? other === key : key && plainName(other) === plainName(key)));
    if (twins.length > 1) return fault(`${twins.length} columns could be the ${role}: rename one, or set ${setting}`);
  }
  if (!hasPosition(layout) && (positionsOnly || !(layout.id || input.envelope.topic))) {
    return fault("no columns give a position: name them lon and lat or x and y, or set lonField and latField");
  }
  const onlyPlaces = layout.id && hasPosition(layout) && layout.keys.length <= Object.keys(layout.keyOf).length;
  if (!layout.value && !positionsOnly && !onlyPlaces) return fault("set value to the column to map");
  return undefined;
}

/** One record's cells, or nothing if its quotes are broken. */
function cellsOf(text: string, delimiter: string): string[] | undefined {
  if (text.includes('"')) return parseQuoted(text, delimiter, true)?.[0];
  if (delimiter === " ") return text.trim().split(/ +/);
  return text.split(delimiter).map((cell) => cell.trim());
}

function parseQuoted(text: string, delimiter: string, lenient: boolean): string[][] | undefined {
  const options = { delimiter, record_delimiter: "\n", trim: true, relax_column_count: true, relax_quotes: lenient };
  try {
    return loadCsv()
      .parse(text, options)
      .map((cells) => cells.map((cell) => cell.trim()));
  } catch {
    return undefined;
  }
}

/** The rows of delimited text, under their header. */
export class Table {
  /** The cells that a row must have. */
  private readonly needed: number;
  /** Lines from an opening quote on, until it closes. */
  private open: string[] = [];
  private line: number;
  private readonly tidy?: TidyRows;
  private columns?: TableColumns;

  constructor(
    private readonly input: Input,
    private readonly layout: Layout,
    private readonly delimiter: string,
    /** The lines up to and including the header. */
    readonly preamble: number,
  ) {
    this.needed = 1 + Math.max(...Object.values(layout.keyOf).map((key) => layout.keys.indexOf(key)));
    this.line = preamble;
    input.numbers.delimiter = delimiter;
    if (layout.value && delimiter !== " ") this.tidy = new TidyRows(input, layout, delimiter);
  }

  /** Takes whole lines. */
  *read(text: string, last: boolean): Slices {
    const { input, tidy } = this;
    let at = 0;
    if (tidy && this.open.length === 0) {
      tidy.load(text);
      if (text.length > LONG_TEXT) at = this.readColumns(tidy, text);
      while ((at = this.readRows(tidy, text, at)) < text.length && input.full) yield input.take();
    }
    yield* this.readLines(linesOf(text.slice(at)), last);
  }

  /** Reads up to the first row that needs a closer look, and returns where that is. */
  private readColumns(tidy: TidyRows, text: string): number {
    const columns = (this.columns ??= TableColumns.for(this.input, this.layout));
    let at = 0;
    while (columns && at < text.length) {
      const next = tidy.scan(at);
      if (next === 0 || !columns.add(tidy, this.line + 1)) break;
      this.line++;
      at = next;
    }
    columns?.flush();
    return at;
  }

  /** Reads on until the slice is full, or a line has quotes that may need a parser. Returns where it stopped. */
  private readRows(tidy: TidyRows, text: string, start: number): number {
    const { input, layout } = this;
    const cells: unknown[] = layout.keys.map(() => "");
    let at = start;
    for (; at < text.length && !input.full; this.line++) {
      const next = tidy.scan(at);
      if (next > 0) for (let column = 0; column < cells.length; column++) cells[column] = tidy.cell(column);
      if (next > 0 && !input.offer(cells, layout, this.line + 1)) {
        at = next;
        continue;
      }
      // A reject shows its row as it was written.
      const line = text.slice(at, text.indexOf("\n", at));
      if (line.includes('"')) break;
      this.add(cellsOf(line, this.delimiter), line, this.line + 1);
      at += line.length + 1;
    }
    return at;
  }

  /** Reads any rows, however they are quoted. */
  private *readLines(given: string[], last: boolean): Slices {
    const lines = this.open.concat(given);
    this.open = [];
    // One call for all the lines is much faster than one for each, and nearly always works.
    const quoted = lines.some((line) => line.includes('"'));
    const rows = quoted ? parseQuoted(`${lines.join("\n")}\n`, this.delimiter, false) : undefined;
    if (rows?.length === lines.length) {
      rows.forEach((cells, at) => this.add(cells, lines[at], ++this.line));
    } else {
      for (let at = 0; at < lines.length;) {
        const span = quoted ? this.spanAt(lines, at, last) : 1;
        if (span === 0) {
          this.open = lines.slice(at);
          break;
        }
        const text = span === 1 ? lines[at] : lines.slice(at, at + span).join("\n");
        this.add(cellsOf(text, this.delimiter), text, this.line + 1);
        this.line += span;
        at += span;
        if (this.input.full) yield this.input.take();
      }
    }
    if (this.input.full) yield this.input.take();
  }

  /** How many lines the record at `start` takes; 0 if more are needed to tell. A stray quote spoils only its line. */
  private spanAt(lines: string[], start: number, last: boolean): number {
    let quotes = 0;
    for (let at = start; at < start + MAX_CELL_LINES; at++) {
      if (at === lines.length) return last ? 1 : 0;
      quotes += lines[at].split('"').length - 1;
      if (quotes % 2 === 1) continue;
      if (at === start) return 1;
      const rows = parseQuoted(lines.slice(start, at + 1).join("\n"), this.delimiter, false);
      return rows?.length === 1 && rows[0].length === this.layout.keys.length ? at + 1 - start : 1;
    }
    return 1;
  }

  private add(cells: string[] | undefined, text: string, row: number): void {
    const { input, layout } = this;
    const { keys } = layout;
    if (!cells) return input.reject(new Refusal("bad-row", "a quote in the row is not closed"), text, row);
    if (cells[0] === "" && cells.every((cell) => cell === "")) return;
    // Files that were joined repeat their header.
    if (
      cells[cells.length - 1] === keys[keys.length - 1] &&
      cells.every((cell, at) => cell.replace("\uFEFF", "") === keys[at])
    )
      return;
    const fits =
      cells.length === keys.length || (cells.length >= this.needed && !cells.slice(keys.length).some(Boolean));
    if (fits) return input.add(cells, layout, row);
    if (text.startsWith("#")) return;
    const reason = `the row has ${cells.length} cells and the header has ${keys.length}`;
    input.reject(
      new Refusal(
        "bad-row",
        cells.length > keys.length ? `${reason}; quote cells that hold ${quote(this.delimiter)}` : reason,
      ),
      text,
      row,
    );
  }
}
