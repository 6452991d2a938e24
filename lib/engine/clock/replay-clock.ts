import { ANONYMOUS } from "../../index/rows.js";

/** After so many messages in a row, a sensor's jump is believed even though the others are silent. */
const PERSISTENCE = 8;

/** Time as the readings tell it. One sensor whose clock is far ahead cannot close everyone else's windows. */
export class ReplayClock {
  time = -Infinity;
  /** The latest time seen, confirmed or not. */
  newest = -Infinity;
  earliest = Infinity;
  /** Whether the input has ended. */
  completed = false;
  /** The longest step that needs no confirmation. */
  stride = Infinity;

  /** The latest time within a stride, since the last `settle`. */
  private near = -Infinity;
  private sawFar = false;
  /** The reading farthest ahead, and the farthest of any other sensor: that far, two sensors agree. */
  private lead = -Infinity;
  private leader = ANONYMOUS;
  private confirmed = -Infinity;
  private streak = 0;

  observe(time: number, sensor: number): void {
    if (time > this.newest) this.newest = time;
    if (time < this.earliest) this.earliest = time;
    if (time - this.time <= this.stride && this.time > -Infinity) {
      if (time > this.near) this.near = time;
      return;
    }
    this.sawFar = true;
    if (sensor === ANONYMOUS || sensor !== this.leader)
      this.confirmed = Math.max(this.confirmed, Math.min(time, this.lead));
    if (time > this.lead) {
      this.lead = time;
      this.leader = sensor;
    }
  }

  /** Moves the clock, at the end of a message or of a sequence of them. */
  settle(): void {
    const sawNear = this.near > -Infinity;
    if (this.sawFar) this.streak = sawNear ? 0 : this.streak + 1;
    this.time = Math.max(this.time, this.near, this.confirmed);
    const believed =
      this.sawFar && (this.streak >= PERSISTENCE || (this.time > -Infinity && this.lead - this.time <= this.stride));
    if (believed) this.time = Math.max(this.time, this.lead);
    // Ordinary readings that come after a jump speak against it.
    if (believed || (sawNear && !this.sawFar)) {
      this.lead = this.confirmed = -Infinity;
      this.leader = ANONYMOUS;
      this.streak = 0;
    }
    this.near = -Infinity;
    this.sawFar = false;
  }
}
