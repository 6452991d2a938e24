import type { Reject } from "../model/reading.js";

export type RefusalCode =
  | "ambiguous-number"
  | "ambiguous-time"
  | "bad-columns"
  | "bad-id"
  | "bad-json"
  | "bad-payload"
  | "bad-position"
  | "bad-row"
  | "bad-time"
  | "bad-value"
  | "no-field"
  | "no-fix"
  | "no-header"
  | "no-position"
  | "no-time"
  | "no-value"
  | "out-of-range"
  | "repeated-hour"
  | "retained"
  | "sentinel"
  | "several-topics"
  | "too-deep"
  | "too-large"
  | "too-many-sensors";

/** Why something is no reading. It is returned, not thrown: bad rows are routine, and can come by the million. */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly reason: string,
  ) {}

  /** Whether later records of the same input may yet show how to read this one. */
  get unsettled(): boolean {
    return isAmbiguous(this);
  }
}

export function isAmbiguous({ code }: Reject): boolean {
  return code === "ambiguous-number" || code === "ambiguous-time";
}

/** Something a user sent, short and safe to print in a sentence. */
export function quote(given: unknown): string {
  if (typeof given === "object" && given !== null) return Array.isArray(given) ? "a list" : "an object";
  if (typeof given !== "string") return String(given);
  return JSON.stringify(given.length > 60 ? `${given.slice(0, 60)}…` : given).replace(/\p{Cc}/gu, "?");
}

export function quoteAll(names: readonly unknown[], most = 12): string {
  return names.slice(0, most).map(quote).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** Counts rejects by code, and keeps the first of each as an example. */
export class RejectTally {
  private readonly byCode = new Map<string, { count: number; example: Reject }>();
  total = 0;

  add(reject: Reject): void {
    const entry = this.byCode.get(reject.code);
    if (entry) entry.count++;
    else this.byCode.set(reject.code, { count: 1, example: reject });
    this.total++;
  }

  /** The commonest first. */
  counts(): { count: number; example: Reject }[] {
    return [...this.byCode.values()].sort((a, b) => b.count - a.count);
  }

  /** A line for each code. */
  lines(): string[] {
    return this.counts().map(({ count, example }) => `${count} rejected as ${example.code}: ${explain(example)}`);
  }

  /** Writes the lines to stderr. */
  print(): void {
    for (const line of this.lines()) console.error(line);
  }

  clear(): void {
    this.byCode.clear();
    this.total = 0;
  }
}

export function explain({ reason, row }: Reject): string {
  return row === undefined ? reason : `${reason.replace(/\.$/, "")} (row ${row}).`;
}

export function sentenceOf(words: string): string {
  return `${words[0].toUpperCase()}${words.slice(1)}${words.endsWith("?") ? "" : "."}`;
}
