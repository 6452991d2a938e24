import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize } from "node:v8";
import type { Executor, Job, WorkOrder, WorkResult } from "../execute/jobs.js";
import { InputError, messageOf, SettingError } from "../model/errors.js";
import { SECOND } from "../model/units.js";
import type { Connection } from "./connection.js";
import { VERSION } from "./keys.js";
import { ParcelThreads } from "./parcel-threads.js";
import { TileQueue } from "./tile-queue.js";

const ROLL_CALL_INTERVAL = SECOND;
/** About 3.7 million readings. */
const MAX_PARCEL_BYTES = 128 << 20;

export interface RemoteOptions {
  /** How many local threads choose the tiles' readings and do all other jobs. */
  threads?: number;
  /** How long tiles wait for Redis or a worker before they fail. Without it, the local threads do them meanwhile. */
  patience?: number;
}

/** Sends tiles to workers on other machines. */
export class RemoteExecutor extends EventEmitter<{ change: [] }> implements Executor {
  workers = 0;
  /** Why no tile can be sent now, and what to do. */
  problem?: string;
  /** Resolves when it is first known whether there are workers. */
  readonly started: Promise<unknown>;
  private readonly threads: ParcelThreads;
  private readonly closing = new AbortController();
  private opening?: Promise<TileQueue>;
  private queue?: TileQueue;
  private troubleSince = NaN;

  constructor(
    private readonly connection: Connection,
    private readonly options: RemoteOptions,
  ) {
    super();
    this.setMaxListeners(0);
    this.threads = new ParcelThreads(options.threads);
    this.started = EventEmitter.once(this, "change");
    connection.on("change", () => connection.problem && this.report(0, connection.problem));
    void this.watchWorkers();
  }

  run<Name extends Job>(job: Name, order: WorkOrder<Name>): Promise<WorkResult<Name>> {
    if (job !== "tile") return this.threads.run(job, order);
    return this.tile(order as WorkOrder<"tile">) as Promise<WorkResult<Name>>;
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.emit("change");
    await Promise.all([this.queue?.close(), this.threads.close()]);
  }

  private async tile(order: WorkOrder<"tile">): Promise<WorkResult<"tile">> {
    await this.started;
    if (!this.givenUp) {
      const parcel = await this.threads.pack(order);
      if (parcel.bytes.length > MAX_PARCEL_BYTES) {
        const size = `a tile needs ${parcel.readings} readings, which is over the limit of 128 MB for a worker`;
        throw new SettingError("k", `${size}; set a smaller k or a radius`);
      }
      const result = this.givenUp ? undefined : await this.queue?.order(parcel);
      if (result) return deserialize(result);
    }
    this.closing.signal.throwIfAborted();
    if (this.options.patience !== undefined) throw new InputError(this.problem);
    return this.threads.run("tile", order);
  }

  private get givenUp(): boolean {
    return this.closing.signal.aborted || performance.now() - this.troubleSince >= (this.options.patience ?? 0);
  }

  private async watchWorkers(): Promise<void> {
    const { connection } = this;
    const { signal } = this.closing;
    await connection.settled();
    while (!signal.aborted) {
      if (connection.problem) this.report(0, connection.problem);
      // Redis may leave before it answers, and the tiles' patience must run out all the same.
      else void this.callRoll();
      await sleep(ROLL_CALL_INTERVAL, undefined, { signal }).catch(() => {});
    }
  }

  private async callRoll(): Promise<void> {
    try {
      this.queue = await (this.opening ??= TileQueue.open(this.connection));
      if (this.closing.signal.aborted) return await this.queue.close();
      const workers = await this.queue.countWorkers();
      const advice = `start "spatial-field worker --redis URL", version ${VERSION}`;
      this.report(workers, workers > 0 ? undefined : `no workers at ${this.connection.address}: ${advice}`);
    } catch (error) {
      if (!this.queue) this.opening = undefined;
      this.report(0, this.connection.problem ?? messageOf(error));
    }
  }

  private report(workers: number, problem: string | undefined): void {
    if (this.closing.signal.aborted) return;
    if (!problem) this.troubleSince = NaN;
    else if (!this.problem) this.troubleSince = performance.now();
    const changed = workers !== this.workers || problem !== this.problem;
    [this.workers, this.problem] = [workers, problem];
    if (this.givenUp) this.queue?.withdraw();
    if (changed) this.emit("change");
  }
}
