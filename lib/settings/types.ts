import { z } from "zod";
import type { Box } from "../model/grid.js";
import { formatDuration, parseDuration, parseLength } from "../model/units.js";

/** A type whose reader returns undefined for text that is not `expected`. */
export function readAs<T>(expected: string, read: (text: string) => T | undefined): z.ZodType<T> {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue(`must be ${expected}`);
    return z.NEVER;
  });
}

/** `value` if it lies in a closed range, which NaN never does. */
export function within(value: number, least: number, most: number): number | undefined {
  return value >= least && value <= most ? value : undefined;
}

/** Finite numbers between commas. */
export function parseNumbers(text: string): number[] | undefined {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? NaN : Number(part)));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

export const text: z.ZodType<string> = z.string();

/** Words between commas. */
export const list: z.ZodType<string[]> = z.string().transform((text) =>
  text
    .split(",")
    .map((word) => word.trim())
    .filter(Boolean),
);

/** A check box in a form, a switch on the command line. */
export const flag: z.ZodType<boolean> = z.stringbool({ error: "must be true or false" });

/** A drop-down list in a form. */
export function choice<const Names extends readonly string[]>(names: Names): z.ZodType<Names[number]> {
  return z.enum(names, { error: `must be one of ${names.join(", ")}` });
}

export function number(least = -Number.MAX_VALUE, most = Number.MAX_VALUE): z.ZodType<number> {
  const upper = most < Number.MAX_VALUE ? `to ${most}` : "up";
  const range = least > -Number.MAX_VALUE ? ` from ${least} ${upper}` : "";
  return readAs(`a number${range}`, (text) => within(Number(text), least, most));
}

export function count(least: number, most: number): z.ZodType<number> {
  return readAs(`a whole number from ${least} to ${most}`, (text) =>
    Number.isInteger(Number(text)) ? within(Number(text), least, most) : undefined,
  );
}

/** Milliseconds. */
export function duration(least: number, most: number): z.ZodType<number> {
  const range = `from ${formatDuration(least)} to ${formatDuration(most)}`;
  return readAs(`a duration with its unit (30s, 5min, 2h, 7d) ${range}`, (text) =>
    within(parseDuration(text), least, most),
  );
}

/** Metres. */
export const length: z.ZodType<number> = readAs("a length (250m, 1km) from 0.001m to 20000km", (text) =>
  within(parseLength(text), 0.001, 2e7),
);

export function box(rule: string, holds: (box: Box) => boolean): z.ZodType<Box> {
  return readAs(`west,south,east,north ${rule}`, (text) => {
    const sides = parseNumbers(text) as unknown as Box | undefined;
    return sides?.length === 4 && holds(sides) ? sides : undefined;
  });
}

/** Milliseconds since the Unix epoch. */
export const instant: z.ZodType<number> = readAs("an ISO time such as 2024-05-01T12:00:00Z", (text) => {
  const [, date, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)\s*(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  // Date.parse reads 30 February as 2 March.
  const exists = new Date(`${date}T00:00Z`).toJSON()?.startsWith(date);
  return exists ? within(Date.parse(`${date}T${clock}${zone}`), -Infinity, Infinity) : undefined;
});
