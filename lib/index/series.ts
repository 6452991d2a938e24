import type { Grid } from "../model/grid.js";
import { bucketsFor } from "./buckets.js";
import { HeldValues } from "./held-values.js";
import { PaneRing } from "./pane-ring.js";
import { RowBuffer } from "./rows.js";
import { SensorCodes } from "./sensor-codes.js";
import type { SharedMemory } from "./shared-memory.js";
import type { PinnedSnapshot } from "./snapshot.js";
import { countWithin, release, seal, type Subpane, SUBPANE_CAPACITY } from "./subpane.js";

let seriesMade = 0;

/** All that the index holds of one sensor type. */
export class Series {
  readonly sensors = new SensorCodes();
  readonly held = new HeldValues();
  ring: PaneRing;
  /** Whether any of its positions came as lon/lat. */
  geographic = false;
  newest = -Infinity;
  private readonly serial = ++seriesMade;
  private readonly pinned = new Set<PinnedSnapshot>();

  constructor(
    private readonly grid: Grid,
    paneLength: number,
    private readonly memory: SharedMemory,
  ) {
    this.ring = new PaneRing(bucketsFor(grid, false), paneLength, memory);
  }

  /** What it takes besides its subpanes. */
  get heapBytes(): number {
    return this.sensors.bytes + this.held.bytes + this.ring.inboxBytes;
  }

  /** Returns the sensor's code. `hold` is 0 for a value that is not held. */
  add(x: number, y: number, time: number, value: number, id: string | number | undefined, hold: number): number {
    const sensor = this.sensors.codeOf(id, time + hold);
    this.ring.add(x, y, time, value, sensor);
    if (hold > 0) this.held.add({ x, y, time, value, sensor, hold });
    if (time > this.newest) this.newest = time;
    return sensor;
  }

  /** Moves the readings into a new ring if theirs no longer suits. */
  reshape(paneLength: number, geographic = this.geographic): void {
    const old = this.ring;
    const buckets = geographic === this.geographic ? old.buckets : bucketsFor(this.grid, geographic);
    this.geographic = geographic;
    if (paneLength === old.paneLength && buckets.square === old.buckets.square) return;
    const ring = new PaneRing(buckets, paneLength, this.memory);
    old.forEach((x, y, time, value, sensor) => ring.add(x, y, time, value, sensor));
    old.clear();
    this.ring = ring;
  }

  snapshot(start: number, end: number, centre: number): PinnedSnapshot {
    const subpanes = this.ring.within(start, end);
    const held = this.sealHeld(centre);
    let count = 0;
    for (const subpane of subpanes) count += countWithin(subpane, start, end);
    for (const subpane of subpanes) subpane.holders++;
    for (const subpane of held) count += subpane.count;
    const pinned: PinnedSnapshot = {
      snapshot: { buckets: this.ring.buckets, subpanes, held, start, end, count },
      // Readings are only ever added to a window, so their number tells whether any were.
      version: `${this.serial}/${this.geographic}/${count}/${this.held.revision}`,
      idOf: (sensor) => this.sensors.idOf(sensor),
      release: () => {
        if (!this.pinned.delete(pinned)) return;
        for (const subpane of [...subpanes, ...held]) release(subpane, this.memory);
      },
    };
    this.pinned.add(pinned);
    return pinned;
  }

  /** The first time after `after` that has a reading or, up to the newest reading, a held value. Else Infinity. */
  nextTime(after: number): number {
    const soon = after + 0.001;
    const next = this.ring.nextTime(after);
    return soon < next && after < this.newest && this.held.inForce(soon).count > 0 ? soon : next;
  }

  expire(horizon: number): void {
    this.ring.expire(horizon);
    this.held.expire(horizon);
    this.sensors.sweep(this.ring.count + this.held.size, () => {
      let oldest = Math.min(horizon, this.ring.nextTime(-Infinity));
      for (const { snapshot } of this.pinned) oldest = Math.min(oldest, snapshot.start);
      return oldest;
    });
  }

  private sealHeld(centre: number): Subpane[] {
    if (this.held.size === 0) return [];
    const rows = this.held.inForce(centre);
    const sealed: Subpane[] = [];
    for (let from = 0; from < rows.count; from += SUBPANE_CAPACITY) {
      const part = new RowBuffer();
      part.append(rows, from, Math.min(rows.count, from + SUBPANE_CAPACITY));
      sealed.push(seal(part, this.ring.buckets, this.memory));
    }
    return sealed;
  }
}
