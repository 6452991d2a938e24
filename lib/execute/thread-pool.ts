import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import { sharedGarbage } from "../index/shared-memory.js";
import type { Executor, Job, WorkOrder, WorkResult } from "./jobs.js";

const MAX_DEFAULT_THREADS = 8;
const ATTEMPTS = 3;

/** Threads that were started together, and how many orders they have in hand. */
interface Shift {
  pool: Piscina;
  orders: number;
  used: boolean;
}

/** Runs work orders on worker threads, which read the snapshots in place. Idle threads keep no process alive. */
export class ThreadPool implements Executor {
  private readonly shifts = new Set<Shift>();
  private current: Shift;
  private closed = false;

  /** `script` is what the threads run. Another than worker.js may know more jobs. */
  constructor(
    readonly threads = Math.min(availableParallelism(), MAX_DEFAULT_THREADS),
    private readonly script = join(__dirname, "worker.js"),
  ) {
    this.current = this.startShift();
    sharedGarbage.on("due", this.relieve);
  }

  async run<Name extends Job>(job: Name, order: WorkOrder<Name>): Promise<WorkResult<Name>> {
    for (let attempt = 1; ; attempt++) {
      // Piscina would start new threads.
      if (this.closed) throw new Error("The threads have been stopped");
      const shift = this.current;
      shift.orders++;
      shift.used = true;
      try {
        return await shift.pool.run({ job, order });
      } catch (error) {
        // Orders change nothing, so one whose thread died can be done again.
        if (attempt === ATTEMPTS) throw error;
      } finally {
        if (--shift.orders === 0 && shift !== this.current) void this.end(shift);
      }
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    sharedGarbage.off("due", this.relieve);
    await Promise.all([...this.shifts].map((shift) => this.end(shift)));
  }

  /** A thread makes so little garbage that it may hold shared memory for good. A new one holds none. */
  private readonly relieve = (): void => {
    const old = this.current;
    if (!old.used) return;
    this.current = this.startShift();
    if (old.orders === 0) void this.end(old);
  };

  private startShift(): Shift {
    const pool = new Piscina({
      filename: this.script,
      minThreads: this.threads,
      maxThreads: this.threads,
      // With a second order in hand, a thread need not wait for the event loop.
      concurrentTasksPerWorker: 2,
      recordTiming: false,
    });
    // A thread that dies while idle is replaced; there is nothing else to do about it.
    pool.on("error", () => {});
    const shift = { pool, orders: 0, used: false };
    this.shifts.add(shift);
    return shift;
  }

  private async end(shift: Shift): Promise<void> {
    if (this.shifts.delete(shift)) await shift.pool.destroy();
  }
}
