import { join } from "node:path";
import type { Job, WorkOrder } from "../execute/jobs.js";
import { ThreadPool } from "../execute/thread-pool.js";
import type { Parcel } from "./parcel.js";

/** A thread pool that also knows the functions of parcel.ts. */
export class ParcelThreads extends ThreadPool {
  constructor(threads?: number) {
    super(threads, join(__dirname, "thread.js"));
  }

  pack(order: WorkOrder<"tile">): Promise<Parcel> {
    return this.call("pack", order);
  }

  perform(bytes: Uint8Array): Promise<Uint8Array> {
    return this.call("perform", bytes);
  }

  private call<Result>(job: "pack" | "perform", order: unknown): Promise<Result> {
    return this.run(job as Job, order as never) as Promise<unknown> as Promise<Result>;
  }
}
