import type { Zone } from "luxon";
import { DAY, MINUTE } from "../model/units.js";
import { loadLuxon } from "./libraries.js";

const MAX_DAYS = 10_000;

/** Turns what a zone's clocks show into instants. */
export class TimeZone {
  private readonly zone: Zone;
  /** Asking a zone for an offset is slow, and on most days there is just one. */
  private readonly offsetsByDay = new Map<number, number[]>();

  constructor(readonly name: string) {
    this.zone = loadLuxon().Info.normalizeZone(name);
  }

  /** One instant; but none in the hour that daylight saving skips, and two in the hour that it repeats. */
  instantsAt(wallTime: number): number[] {
    const day = Math.floor(wallTime / DAY);
    let offsets = this.offsetsByDay.get(day);
    if (!offsets) {
      if (this.offsetsByDay.size >= MAX_DAYS) this.offsetsByDay.clear();
      offsets = [...new Set([this.offsetAt((day - 1) * DAY), this.offsetAt((day + 2) * DAY)])];
      this.offsetsByDay.set(day, offsets);
    }
    if (offsets.length === 1) return [wallTime - offsets[0]];
    return offsets.filter((offset) => this.offsetAt(wallTime - offset) === offset).map((offset) => wallTime - offset);
  }

  private offsetAt(time: number): number {
    return this.zone.offset(time) * MINUTE;
  }
}
