import { InputError } from "../model/errors.js";
import { framesOf, type Raster } from "../model/frame.js";
import { formatTime, SECOND } from "../model/units.js";

export const BACKLOG_LIMITS = {
  /** Of cells that wait. One raster is always taken, however large. */
  bytes: 256 * 2 ** 20,
  rasters: 10_000,
  /** How many live windows of one stream may wait before the oldest is skipped. */
  live: 8,
  /** How long a backlog that closes goes on working. Node-RED gives a node 15 seconds. */
  closing: 10 * SECOND,
};

/** With more replayed windows than this waiting, their source should pause. */
const CROWD = 2;

interface Entry {
  end: number;
  bytes: number;
  /** Only on the live clock. */
  stream?: string;
  run(): Promise<void>;
  drop(error: Error): void;
}

const crowded = new Map<Backlog, Promise<unknown>>();

/** Resolves when no backlog in this process is crowded with replayed windows. A replay that awaits it loses none. */
export async function roomToWrite(): Promise<void> {
  while (crowded.size > 0) await Promise.all(crowded.values());
}

/** The rasters that wait to be encoded or examined: one at a time, in order, within limits. */
export class Backlog {
  /** How many rasters were skipped or refused. */
  lost = 0;
  private readonly entries: Entry[] = [];
  private bytes = 0;
  private working?: Promise<void>;

  constructor(private readonly limits = BACKLOG_LIMITS) {}

  get waiting(): number {
    return this.entries.length;
  }

  /** Runs a raster's job in its turn. Rejects with an InputError that names the window if there is no room for it. */
  add(raster: Raster, topic: string, job: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const frames = framesOf(raster);
      const bytes = frames
        .flatMap(({ bands }) => Object.values(bands))
        .reduce((sum, band) => sum + (band?.length ?? 0), 0);
      const stream = frames[0].refresh === undefined ? undefined : JSON.stringify([topic, frames[0].sensorType]);
      const entry = { end: raster.end, bytes, stream, run: () => job().then(resolve, reject), drop: reject };
      this.entries.push(entry);
      this.bytes += bytes;

      const { limits } = this;
      const rivals = stream === undefined ? [entry] : this.entries.filter((other) => other.stream === stream);
      if (this.waiting > limits.rasters || (this.waiting > 1 && this.bytes > limits.bytes)) {
        this.drop(
          rivals[0],
          `the node is behind, and holds at most ${limits.bytes / 2 ** 20} MB or ${limits.rasters} maps`,
        );
      } else if (rivals.length > limits.live) this.drop(rivals[0], "the node has fallen behind the live clock");
      this.working ??= this.work();
      if (stream === undefined && this.waiting > CROWD) crowded.set(this, this.working);
    });
  }

  /** Finishes what waits, for as long as it may. */
  async close(): Promise<void> {
    const timer = setTimeout(() => {
      for (const entry of [...this.entries]) this.drop(entry, "the node was stopped");
    }, this.limits.closing);
    await this.working;
    clearTimeout(timer);
  }

  private remove(entry: Entry): Entry {
    this.entries.splice(this.entries.indexOf(entry), 1);
    this.bytes -= entry.bytes;
    return entry;
  }

  private drop(entry: Entry, why: string): void {
    this.lost++;
    this.remove(entry).drop(new InputError(`skipped the window that ends at ${formatTime(entry.end)}: ${why}`));
  }

  private async work(): Promise<void> {
    do await this.remove(this.entries[0]).run();
    while (this.waiting > 0);
    this.working = undefined;
    crowded.delete(this);
  }
}
