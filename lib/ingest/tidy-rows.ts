import type { Input } from "./input.js";
import { type Layout, ROLES } from "./layout.js";
import type { Column } from "./numbers.js";
import type { Role } from "./preset.js";
import { Code, Scanner, type Stamp } from "./scanner.js";

const NO_MARK = -1;
const NUMBER_COLUMNS: Partial<Record<Role, Column>> = {
  lon: "degrees",
  lat: "degrees",
  x: "x",
  y: "y",
  value: "value",
};

const enum Kind {
  Unused,
  Text,
  Number,
  Time,
}

/**
 * The quick way through a table. A tidy row is one line with a cell for each column, and no quotes but those around a
 * whole cell. Its numbers and times are scanned in place, and the columns that no role uses are passed over.
 */
export class TidyRows {
  /** The last row's cells that were scanned as numbers; NaN for the others. */
  readonly numbers: Float64Array;
  /** The last row's other cells. */
  readonly others: (string | Stamp)[];
  private readonly scanner = new Scanner();
  private readonly delimiter: number;
  private readonly kinds: Kind[];
  private readonly numberColumns: (Column | undefined)[];
  /** The code of each column's decimal mark, once that is beyond doubt. */
  private marks: number[] = [];
  private text = "";

  constructor(
    private readonly input: Input,
    { keys, keyOf, used, date }: Layout,
    delimiter: string,
  ) {
    const onlyRoles = keys.map((key) => {
      const roles = ROLES.filter((role) => keyOf[role] === key);
      return roles.length === 1 ? roles[0] : undefined;
    });
    const usualTimes = !date && !input.reader.settings.timeFormat;
    this.delimiter = delimiter.charCodeAt(0);
    this.numberColumns = onlyRoles.map((role) => role && NUMBER_COLUMNS[role]);
    this.kinds = keys.map((key, at) => {
      if (this.numberColumns[at]) return Kind.Number;
      return onlyRoles[at] === "time" && usualTimes ? Kind.Time : used.has(key) ? Kind.Text : Kind.Unused;
    });
    this.numbers = new Float64Array(keys.length);
    this.others = keys.map(() => "");
  }

  /** Takes whole lines. */
  load(text: string): void {
    this.text = text;
    this.scanner.load(text);
    this.marks = this.numberColumns.map((column) => {
      const mark = column && this.input.numbers.markOf(column)?.charCodeAt(0);
      return mark && mark !== this.delimiter ? mark : NO_MARK;
    });
  }

  /** Scans the line at `start`, and returns where the next begins; or 0 if it is not tidy. */
  scan(start: number): number {
    const { scanner, kinds, numbers, others, marks, delimiter } = this;
    const { bytes } = scanner;
    // Blank rows and repeated headers have no digits where a number belongs.
    let isData = false;
    let at = start;
    for (let column = 0; column < kinds.length; column++) {
      const kind = kinds[column];
      const separator = column === kinds.length - 1 ? Code.Newline : delimiter;
      const quoted = bytes[at] === Code.Quote;
      const from = quoted ? at + 1 : at;

      scanner.at = from;
      const stamp = kind === Kind.Time ? scanner.stamp() : undefined;
      const number =
        stamp || kind < Kind.Number ? NaN : scanner.number(kind === Kind.Time ? Code.Point : marks[column]);
      at = scanner.at;
      isData ||= at > from;
      if (bytes[at] === (quoted ? Code.Quote : separator) && (stamp || !Number.isNaN(number))) {
        numbers[column] = number;
        if (stamp) others[column] = stamp;
      } else {
        at = from;
        while (bytes[at] !== Code.Newline && bytes[at] !== Code.Quote && (quoted || bytes[at] !== delimiter)) at++;
        numbers[column] = NaN;
        if (kind !== Kind.Unused) others[column] = this.text.slice(from, at).trim();
      }
      if (quoted && bytes[at++] !== Code.Quote) return 0;
      if (bytes[at++] !== separator) return 0;
    }
    return isData ? at : 0;
  }

  /** A cell of the last row. */
  cell(column: number): number | string | Stamp {
    return Number.isNaN(this.numbers[column]) ? this.others[column] : this.numbers[column];
  }
}
