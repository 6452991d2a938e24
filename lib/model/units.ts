export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Along a great circle of the Earth's mean sphere. */
export const METRES_PER_DEGREE = 111_195;

type Units = ReadonlyMap<string, number>;

function units(spellings: Record<string, number>): Units {
  return new Map(Object.entries(spellings).flatMap(([names, size]) => names.split(" ").map((name) => [name, size])));
}

const DURATION_UNITS = units({
  ms: 1,
  "s sec secs second seconds": SECOND,
  "min mins minute minutes": MINUTE,
  "h hr hour hours": HOUR,
  "d day days": DAY,
});
const LENGTH_UNITS = units({ cm: 0.01, m: 1, km: 1000 });

function parseQuantity(text: string, known: Units, bare: number): number {
  const [, amount, unit] = /^((?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  if (amount === undefined) return NaN;
  const size = unit ? (known.get(unit) ?? NaN) : Number(amount) === 0 ? 0 : bare;
  // 1.1 × 1000 is 1100.0000000000002 in binary; window ends must not inherit that.
  return size === 1 ? Number(amount) : Number((Number(amount) * size).toPrecision(15));
}

/** Milliseconds in text such as `5min`, or NaN. A bare number could mean any unit, so only 0 may go without one. */
export function parseDuration(text: string): number {
  return parseQuantity(text, DURATION_UNITS, NaN);
}

/** Metres in text such as `1km` or `250`, or NaN. */
export function parseLength(text: string): number {
  return parseQuantity(text, LENGTH_UNITS, 1);
}

export function formatDuration(ms: number): string {
  const sizes = Object.entries({ d: DAY, h: HOUR, min: MINUTE, s: SECOND });
  const whole = sizes.find(([, size]) => ms >= size && ms % size === 0 && ms / size < 1000);
  const [unit, size] = whole ?? sizes.find(([, size]) => ms >= size) ?? ["ms", 1];
  return `${Number((ms / size).toPrecision(3))}${unit}`;
}

export function formatLength(metres: number): string {
  return metres >= 1000 ? `${Number((metres / 1000).toPrecision(4))}km` : `${Number(metres.toPrecision(3))}m`;
}

/** In powers of 1024, as the `memory` setting is read. */
export function formatBytes(bytes: number): string {
  const power = bytes >= 1000 * 2 ** 20 ? 3 : bytes >= 1000 * 2 ** 10 ? 2 : 1;
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${" kMG"[power]}B`;
}

/** ISO 8601 in UTC, without a zero fraction. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}
