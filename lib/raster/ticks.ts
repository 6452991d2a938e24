/** The values at the two ends of a scale. */
export type Range = readonly [min: number, max: number];

/** Drops the binary dust of a product such as 3 × 0.1. */
export function tidy(value: number): number {
  return Number(value.toPrecision(14)) + 0;
}

/** 1, 2 or 5 times a power of ten, which cuts a span into about `count` steps. */
export function roundStep(span: number, count: number): number {
  const power = 10 ** Math.floor(Math.log10(span / count));
  const excess = span / count / power;
  return power * (excess > 7.1 ? 10 : excess > 3.2 ? 5 : excess > 1.42 ? 2 : 1);
}

/** The multiples of `step` in a range, its ends included. */
export function multiples([min, max]: Range, step: number): number[] {
  const first = Math.ceil(min / step - 1e-9);
  return Array.from({ length: Math.floor(max / step + 1e-9) - first + 1 }, (_, i) => tidy((first + i) * step));
}

/** 1, 2 and 5 times the powers of ten, or other leading digits, through the decades that a range touches. */
export function decadeSteps([min, max]: Range, digits = [1, 2, 5]): number[] {
  const powers = multiples([Math.floor(Math.log10(min)), Math.ceil(Math.log10(max))], 1);
  return powers.flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)));
}

/** Round values that cut a range into about `count` steps. */
export function roundValues(range: Range, count: number, log = false): number[] {
  const [min, max] = range;
  if (!(max > min)) return [];
  if (!log || max / min < 10) return multiples(range, roundStep(max - min, count));
  const perDecade = count / Math.log10(max / min);
  const digits = perDecade >= 5 ? [1, 1.5, 2, 3, 5, 7] : perDecade >= 2.4 ? [1, 2, 5] : perDecade >= 1.7 ? [1, 3] : [1];
  const values = decadeSteps(range, digits).filter((value) => value >= min && value <= max);
  return values.filter((_, i) => i % Math.max(1, Math.round(1 / perDecade)) === 0);
}

/** A value for people to read, to so many significant digits, but never short of whole digits below a million. */
export function formatValue(value: number, digits = 4): string {
  const size = Math.abs(value);
  const rounded = size >= 10 ** digits && size < 1e6 ? Math.round(value) : Number(value.toPrecision(digits));
  const extreme = size >= 1e7 || (size > 0 && size < 1e-4);
  return (extreme ? rounded.toExponential().replace("+", "") : String(rounded)).replaceAll("-", "−");
}
