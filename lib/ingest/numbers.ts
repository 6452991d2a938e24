import { MAX_WORD } from "./limits.js";
import { quote, Refusal } from "./rejects.js";
import { Code, Scanner } from "./scanner.js";

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const TWO_WAYS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;

const scanner = new Scanner();

type Mark = "." | ",";
/** The numbers that share a decimal mark. */
export type Column = "x" | "y" | "value" | "degrees";

/** A number written as JSON would, or NaN. Unlike `Number`, it does not read "" as 0 or "0x10" as 16. */
export function parsePlain(text: string): number {
  if (text.length > MAX_WORD) return NaN;
  const number = scanner.load(text).number(Code.Point);
  if (scanner.at === text.length && !Number.isNaN(number)) return number;
  return PLAIN.test(text) ? Number(text) : NaN;
}

function tidy(text: string): string {
  return text.length > MAX_WORD ? "" : text.trim().replace("−", "-");
}

function asNumber(given: unknown): number {
  return typeof given === "number" ? given : typeof given === "bigint" ? Number(given) : NaN;
}

/** Reads the numbers of one file or message, and learns its decimal mark from those that can be read only one way. */
export class NumberReader {
  /** Between the cells of a table. Beside commas, and in JSON, a point is always a decimal point. */
  delimiter = ",";
  /** The input has ended, so no more evidence will come. */
  ended = false;
  private readonly marks: Partial<Record<Column, Mark | "both">> = {};

  constructor(private readonly decimal: "auto" | "point" | "comma") {}

  /** A column's decimal mark, once no number that is written with it can be read in another way or teach anything. */
  markOf(column: Column): Mark | undefined {
    const mark = this.marks[column];
    return mark && mark !== "both" && this.isDecimal(mark, column) ? mark : undefined;
  }

  /** NaN for what is not a number. */
  read(given: unknown, column: Column): number | Refusal {
    if (typeof given !== "string") return asNumber(given);
    if (this.delimiter === "," && this.decimal !== "comma") {
      const plain = parsePlain(given);
      if (!Number.isNaN(plain)) return this.marks[column] === "." ? plain : this.noted(plain, given, column);
    }
    const text = tidy(given);
    if (TWO_WAYS.test(text)) {
      const isDecimal = this.isDecimal(text.at(-4) as Mark, column);
      if (isDecimal !== undefined) return Number(text.replace(/[.,]/, isDecimal ? "." : ""));
      const ways = `${text.replace(",", ".")} or ${text.replace(/[.,]/, "")}`;
      return new Refusal("ambiguous-number", `${quote(text)} could be ${ways}; set decimal to point or comma`);
    }
    const plain = parsePlain(text.replace(",", "."));
    if (!Number.isNaN(plain)) return this.noted(plain, text, column);
    const [, separator, mark] = GROUPED.exec(text) ?? [];
    if (!separator) return NaN;
    const digits = text.replaceAll(separator, "");
    return this.noted(Number(digits.replace(",", ".")), mark ?? { ".": ",", ",": "." }[separator] ?? "", column);
  }

  /** Degrees have no thousands, so either mark is decimal. `hemispheres` is "EW" or "NS". */
  readDegrees(given: unknown, hemispheres: string): number {
    if (typeof given !== "string") return asNumber(given);
    const plain = parsePlain(this.marks.degrees === "," ? given.replace(",", ".") : given);
    if (!Number.isNaN(plain)) return this.marks.degrees === "." ? plain : this.noted(plain, given, "degrees");
    const [, size = "", letter] = /^([^°\s]+?)\s*°?\s*([NSEW])?$/.exec(tidy(given)) ?? [];
    const degrees = this.noted(parsePlain(size.replace(",", ".")), size, "degrees");
    if (!letter) return degrees;
    return degrees >= 0 && hemispheres.includes(letter) ? (letter === hemispheres[0] ? degrees : -degrees) : NaN;
  }

  private noted(number: number, text: string, column: Column): number {
    const mark = text.includes(".") ? "." : text.includes(",") ? "," : undefined;
    if (mark && !Number.isNaN(number)) this.marks[column] = (this.marks[column] ?? mark) === mark ? mark : "both";
    return number;
  }

  /** Whether the one mark before three digits is a decimal mark, if that can be known. */
  private isDecimal(mark: Mark, column: Column): boolean | undefined {
    if (this.decimal !== "auto") return mark === (this.decimal === "point" ? "." : ",");
    const own = this.marks[column];
    if (own === mark || own === "both" || (mark === "." && this.delimiter === ",")) return true;
    // Reading it as thousands waits for the end, in case the column turns out to mix its marks.
    if (!this.ended) return undefined;
    if (own) return false;
    const others = Object.values(this.marks);
    if (others.length === 0) return mark === "." || this.delimiter === ";" ? true : undefined;
    return others.every((other) => other === mark) ? true : undefined;
  }
}
