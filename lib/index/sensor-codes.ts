import { ANONYMOUS, grown } from "./rows.js";

const LEAST_SWEEP = 1 << 16;
/** What an id takes on the heap, besides its characters. */
const ENTRY_BYTES = 72;

/** Gives each sensor id a small number, and takes it back once nothing refers to it. */
export class SensorCodes {
  /** An estimate. */
  bytes = 0;
  private readonly codes = new Map<string | number, number>();
  /** A shortcut for sensors that are numbered densely: a large Map misses the cache several times a look-up. */
  private byNumber = new Int32Array(0);
  private readonly ids: (string | number)[] = [""];
  /** For each code, the last time that a stored reading needs it for. */
  private neededUntil = new Float64Array(16);
  private readonly free: number[] = [];
  private sweepAt = LEAST_SWEEP;

  get size(): number {
    return this.codes.size;
  }

  codeOf(id: string | number | undefined, neededUntil: number): number {
    if (id === undefined || id === "") return ANONYMOUS;
    const key = keyOf(id);
    const code = (typeof key === "number" && key < this.byNumber.length && this.byNumber[key]) || this.lookUp(key);
    if (neededUntil > this.neededUntil[code]) this.neededUntil[code] = neededUntil;
    return code;
  }

  /** The code of a sensor that has one. */
  find(id: string | number): number | undefined {
    return this.codes.get(keyOf(id));
  }

  idOf(code: number): string {
    return String(this.ids[code]);
  }

  /** Forgets the sensors last needed before `horizon`, when that is worth a pass over all of them. */
  sweep(readings: number, horizon: () => number): void {
    if (this.codes.size < this.sweepAt && this.codes.size <= 2 * readings) return;
    const oldest = horizon();
    for (const [key, code] of this.codes) {
      if (this.neededUntil[code] >= oldest) continue;
      this.codes.delete(key);
      if (typeof key === "number") this.byNumber[key] = ANONYMOUS;
      this.bytes -= bytesOf(key);
      this.ids[code] = "";
      this.free.push(code);
    }
    this.sweepAt = Math.max(LEAST_SWEEP, 1.5 * this.codes.size);
  }

  private lookUp(key: string | number): number {
    const code = this.codes.get(key) ?? this.enter(key);
    if (typeof key === "number" && key < 4 * this.codes.size)
      (this.byNumber = grown(this.byNumber, key + 1))[key] = code;
    return code;
  }

  private enter(key: string | number): number {
    const code = this.free.pop() ?? this.ids.length;
    this.codes.set(key, code);
    this.bytes += bytesOf(key);
    this.ids[code] = key;
    this.neededUntil = grown(this.neededUntil, code + 1);
    this.neededUntil[code] = -Infinity;
    return code;
  }
}

function bytesOf(key: string | number): number {
  return ENTRY_BYTES + (typeof key === "string" ? 16 + key.length : 0);
}

/** 7 and "7" are one sensor. The number is the key, so that columns of numbers need no strings made. */
export function keyOf(id: string | number): string | number {
  if (typeof id === "number") return (id & 0x3fffffff) === id ? id : String(id);
  const lead = id.charCodeAt(0);
  if (lead < 48 || lead > 57 || id.length > 10) return id;
  const number = Number(id) & 0x3fffffff;
  return String(number) === id ? number : id;
}
