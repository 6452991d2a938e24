import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Piscina } from "piscina";
import type { Executor, Job, WorkOrder, WorkResult } from "./jobs.js";

const MAX_DEFAULT_THREADS = 8;
const ATTEMPTS = 3;

/** Runs work orders on worker threads, which read the snapshots in place. Idle threads keep no process alive. */
export class ThreadPool implements Executor {
  private readonly pool: Piscina;
  private closed = false;

  constructor(threads = Math.min(availableParallelism(), MAX_DEFAULT_THREADS)) {
    this.pool = new Piscina({
      filename: join(__dirname, "worker.js"),
      minThreads: threads,
      maxThreads: threads,
      // With a second order in hand, a thread need not wait for the event loop.
      concurrentTasksPerWorker: 2,
      recordTiming: false,
    });
    // A thread that dies while idle is replaced; there is nothing else to do about it.
    this.pool.on("error", () => {});
  }

  async run<Name extends Job>(job: Name, order: WorkOrder<Name>): Promise<WorkResult<Name>> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.pool.run({ job, order });
      } catch (error) {
        // Orders change nothing, so one whose thread died can be done again.
        if (this.closed || attempt === ATTEMPTS) throw error;
      }
    }
  }

  close(): Promise<void> {
    this.closed = true;
    return this.pool.destroy();
  }
}
