import { InputError } from "../model/errors.js";

/** A place in a user's text. Both count from 1. */
export interface Place {
  line: number;
  column: number;
}

export interface Name extends Place {
  kind: "name";
  name: string;
}

/** Operators are calls too, named by their symbol or word; the sign is `neg`. */
export interface Call extends Place {
  kind: "call";
  name: string;
  operands: Expression[];
}

/** A parsed expression. It is plain data, so it can go to another thread or machine. */
export type Expression = (Place & { kind: "number"; value: number }) | Name | Call;

/** A fault in a query, an expression or a program. */
export class TextError extends InputError {
  readonly line: number;
  readonly column: number;

  constructor(
    { line, column }: Place,
    readonly problem: string,
  ) {
    super(`line ${line}, column ${column}: ${problem}`);
    this.line = line;
    this.column = column;
  }
}

export function placeIn(text: string, offset: number): Place {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

export function call(name: string, operands: Expression[], { line, column }: Place): Call {
  return { kind: "call", name, operands, line, column };
}

/** Each use of a name, from left to right. */
export function namesIn(expression: Expression): Name[] {
  if (expression.kind === "call") return expression.operands.flatMap(namesIn);
  return expression.kind === "name" ? [expression] : [];
}

/** Words as a sentence lists them: "a, b or c". */
export function listOf(words: readonly string[], conjunction = "or"): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** The fault that `read` finds in a text, in the form that a code editor shows. */
export function faultOf(read: () => unknown): (Place & { message: string }) | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    return { line: error.line, column: error.column, message: error.problem };
  }
}
