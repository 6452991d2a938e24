import type { Position } from "../model/reading.js";
import { MAX_POSITIONS } from "./limits.js";

/** A position learned from a message, as plain data. */
export interface LearnedPosition {
  id: string;
  position: Position;
  /** What the table said at the time. If the user has edited that since, the table is the newer word. */
  listed?: Position;
}

/** Where sensors are: the user's table, and over it what messages have said since. */
export class Positions {
  /** Called when a message has placed or moved a sensor, so that `export` has changed. */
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

  export(): LearnedPosition[] {
    return [...this.learned].map(([id, position]) => {
      const listed = this.table.get(id);
      return listed ? { id, position, listed } : { id, position };
    });
  }

  /** Takes back an export. What has been learned meanwhile is newer, and stays. */
  import(entries: readonly LearnedPosition[]): void {
    for (const { id, position, listed } of entries) {
      if (!this.learned.has(id) && same(listed, this.table.get(id))) this.learned.set(id, position);
    }
  }
}

function same(a: Position | undefined, b: Position | undefined): boolean {
  if (!a || !b) return a === b;
  return "lon" in a ? "lon" in b && a.lon === b.lon && a.lat === b.lat : "x" in b && a.x === b.x && a.y === b.y;
}
