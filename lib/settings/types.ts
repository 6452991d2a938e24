import { InputError } from "../model/errors.js";
import type { Box } from "../model/grid.js";
import { formatDuration, parseDuration, parseLength } from "../model/units.js";
import type { SettingType } from "./declare.js";

/** A type whose reader returns undefined for text that is not `expected`. */
export function readAs<T>(expected: string, read: (text: string) => T | undefined): SettingType<T> {
  return {
    read(text) {
      const value = read(text);
      if (value === undefined) throw new InputError(`must be ${expected}`);
      return value;
    },
  };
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

export const text: SettingType<string> = { read: (text) => text };

/** Words between commas. */
export const list: SettingType<string[]> = {
  read: (text) =>
    text
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean),
};

export function parseFlag(text: string): boolean | undefined {
  return /^(true|yes|on|1)$/i.test(text) ? true : /^(false|no|off|0)$/i.test(text) ? false : undefined;
}

/** A check box in a form, a switch on the command line. */
export const flag: SettingType<boolean> = readAs("true or false", parseFlag);

export function choice<const Names extends readonly string[]>(choices: Names): SettingType<Names[number]> {
  return { ...readAs(`one of ${choices.join(", ")}`, (text) => choices.find((name) => name === text)), choices };
}

export function number(least = -Number.MAX_VALUE, most = Number.MAX_VALUE): SettingType<number> {
  const upper = most < Number.MAX_VALUE ? `to ${most}` : "up";
  const range = least > -Number.MAX_VALUE ? ` from ${least} ${upper}` : "";
  return readAs(`a number${range}`, (text) => within(Number(text), least, most));
}

/** A whole number in a closed range. */
export function parseCount(text: string, least: number, most: number): number | undefined {
  return Number.isInteger(Number(text)) ? within(Number(text), least, most) : undefined;
}

export function count(least: number, most: number): SettingType<number> {
  return readAs(`a whole number from ${least} to ${most}`, (text) => parseCount(text, least, most));
}

/** Milliseconds. */
export function duration(least: number, most: number): SettingType<number> {
  const range = `from ${formatDuration(least)} to ${formatDuration(most)}`;
  return readAs(`a duration with its unit (30s, 5min, 2h, 7d) ${range}`, (text) =>
    within(parseDuration(text), least, most),
  );
}

/** Metres. */
export const length: SettingType<number> = readAs("a length (250m, 1km) from 0.001m to 20000km", (text) =>
  within(parseLength(text), 0.001, 2e7),
);

export function box(rule: string, holds: (box: Box) => boolean): SettingType<Box> {
  return readAs(`west,south,east,north ${rule}`, (text) => {
    const sides = parseNumbers(text) as unknown as Box | undefined;
    return sides?.length === 4 && holds(sides) ? sides : undefined;
  });
}

/** Milliseconds since the Unix epoch. */
export const instant: SettingType<number> = readAs("an ISO time such as 2024-05-01T12:00:00Z", (text) => {
  const [, date, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)\s*(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  // Date.parse reads 30 February as 2 March.
  const exists = new Date(`${date}T00:00Z`).toJSON()?.startsWith(date);
  return exists ? within(Date.parse(`${date}T${clock}${zone}`), -Infinity, Infinity) : undefined;
});
