import { SECOND } from "../../model/units.js";

/** A step of the wall clock beyond this is a jump. */
export const JUMP = 2 * SECOND;

/** The wall clock, checked against the time that has really passed. It may be wrong at boot, and be set later. */
export class WallClock {
  /** The wall clock less the uptime: as it is, and as far as it is believed. */
  private offset: number;
  private believed: number;
  private doubtedSince = 0;

  constructor(
    readonly now: () => number,
    readonly uptime: () => number,
    private readonly onJump: (by: number) => void,
  ) {
    this.offset = this.believed = now() - uptime();
  }

  /** The time, once any jump has been reported. */
  read(): number {
    const [now, uptime] = [this.now(), this.uptime()];
    const step = now - uptime - this.offset;
    this.offset += step;
    if (Math.abs(step) <= JUMP) this.believed += step;
    else {
      this.believed = Math.min(this.believed, this.offset);
      this.doubtedSince = uptime;
      this.onJump(step);
    }
    return now;
  }

  /** Takes the way from a time that was right, such as that of a restored reading, to the present as a jump. */
  doubtFrom(time: number): void {
    this.doubtedSince = this.uptime();
    this.believed = Math.min(this.believed, time - this.doubtedSince);
  }

  /** How far the clock may be ahead. A jump forward is believed once it has stood for `patience`. */
  doubt(patience: number): number {
    if (this.uptime() - this.doubtedSince >= patience) this.believed = this.offset;
    return Math.max(0, this.offset - this.believed);
  }
}
