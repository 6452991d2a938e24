import type { Position } from "../model/reading.js";
import { MAX_POSITIONS } from "./limits.js";

/** A position learned from a message, as plain data. */
export interface LearnedPosition {
  position: Position;
  /** What the table said at the time. If the user has edited that since, the table is the newer word. */
  listed?: Position;
}

/** Where sensors are: the user's table, and over it what messages have said since. */
export class Positions {
  /** Called when a message has placed or moved a sensor. */
  onChange?: (id: string) => void;
  private readonly learned = new Map<string, Position>();

  constructor(private readonly table: ReadonlyMap<string, Position> = new Map()) {}

  /** Ids are compared in their composed form, since systems differ in how they store an accent. */
  get(name: string): Position | undefined {
    const id = name.normalize();
    return this.learned.get(id) ?? this.table.get(id);
  }

  /** False if there is no room for another sensor. */
  learn(name: string, position: Position): boolean {
    const id = name.normalize();
    const known = this.learned.get(id);
    if (!known && this.learned.size >= MAX_POSITIONS) return false;
    if (same(known, position)) return true;
    this.learned.set(id, position);
    this.onChange?.(id);
    return true;
  }

  /** What there is to remember of a sensor that `onChange` has named. */
  entryOf(id: string): LearnedPosition {
    const [position, listed] = [this.learned.get(id) as Position, this.table.get(id)];
    return listed ? { position, listed } : { position };
  }

  /** Takes back an entry. False if the table has been edited since. */
  recall(id: string, { position, listed }: LearnedPosition): boolean {
    const current = same(listed, this.table.get(id));
    if (current) this.learned.set(id, position);
    return current;
  }
}

/** Whether degrees are a place on Earth, other than the 0, 0 that a GPS sends when it has no fix. */
export function isFix(lon: number, lat: number): boolean {
  return lon >= -180 && lon <= 360 && Math.abs(lat) <= 90 && (lon !== 0 || lat !== 0);
}

function same(a: Position | undefined, b: Position | undefined): boolean {
  if (!a || !b) return a === b;
  return "lon" in a ? "lon" in b && a.lon === b.lon && a.lat === b.lat : "x" in b && a.x === b.x && a.y === b.y;
}
