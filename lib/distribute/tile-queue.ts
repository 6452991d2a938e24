import type { Queue, QueueEvents } from "bullmq";
import { InputError, messageOf } from "../model/errors.js";
import { bufferOf } from "../model/frame.js";
import { BLOCK_TIME, type Connection } from "./connection.js";
import { LIFETIME, orderKey, PREFIX, resultKey, TILES, WORKER } from "./keys.js";
import type { Parcel } from "./parcel.js";
import { peer } from "./peers.js";

const RENEW_INTERVAL = LIFETIME / 10;
/** Once it has been read, a result stays only for others that ordered the same tile. */
const AFTERLIFE = 1000;
/** In seconds. A worker that has been silent for so long has frozen, or lost its power or its network. */
const MAX_IDLE = 4;
const JOB_OPTIONS = { attempts: 3, removeOnComplete: true, removeOnFail: true };

interface Pending {
  parcel: Parcel;
  result: Promise<Buffer | undefined>;
  resolve(result: Buffer | undefined): void;
  reject(error: Error): void;
}

/** The ordering side of the BullMQ queue. */
export class TileQueue {
  private readonly pending = new Map<string, Pending>();

  private constructor(
    private readonly connection: Connection,
    private readonly queue: Queue,
    private readonly events: QueueEvents,
  ) {
    // The connection reports its own troubles.
    queue.on("error", () => {});
    events.on("error", () => {});
    events.on("completed", ({ jobId }) => this.attempt(jobId, () => this.collect(jobId)));
    events.on("failed", ({ jobId, failedReason }) => {
      this.take(jobId)?.reject(new InputError(`the workers could not compute a tile: ${failedReason}`));
    });
  }

  static async open(connection: Connection): Promise<TileQueue> {
    const { Queue, QueueEvents } = peer("bullmq");
    const options = { connection: connection.redis, prefix: PREFIX };
    // From a moment that has passed, so that no event is missed while the listener connects.
    const [seconds] = await connection.redis.time();
    const events = new QueueEvents(TILES, { ...options, lastEventId: `${seconds}000-0`, blockingTimeout: BLOCK_TIME });
    return new TileQueue(connection, new Queue(TILES, options), events);
  }

  /** BullMQ's own count includes other databases' workers, and dead ones until their connections time out. */
  async countWorkers(): Promise<number> {
    const { redis } = this.connection;
    const clients = String(await redis.client("LIST")).matchAll(/ name=(\S+) .*? idle=(\d+) .*? db=(\d+) /g);
    const ours = [...clients].filter(([, name, , db]) => name === WORKER && Number(db) === redis.options.db);
    return ours.filter(([, , idle]) => Number(idle) < MAX_IDLE).length;
  }

  /** Resolves to the result's bytes, or to nothing if the order is withdrawn. */
  order(parcel: Parcel): Promise<Buffer | undefined> {
    const same = this.pending.get(parcel.id);
    if (same) return same.result;
    const pending = { parcel } as Pending;
    const timer = setInterval(() => this.renew(parcel), RENEW_INTERVAL);
    pending.result = new Promise<Buffer | undefined>((resolve, reject) => {
      Object.assign(pending, { resolve, reject });
    }).finally(() => clearInterval(timer));
    this.pending.set(parcel.id, pending);
    this.attempt(parcel.id, () => this.post(parcel));
    return pending.result;
  }

  /** Stops waiting for every order. What is left of them in Redis expires. */
  withdraw(): void {
    for (const id of this.pending.keys()) this.take(id)?.resolve(undefined);
  }

  async close(): Promise<void> {
    this.withdraw();
    // While Redis is away, a polite close would wait for it.
    this.events.close().catch(() => {});
    await Promise.allSettled([this.events.getBackend().close(true), this.queue.close()]);
  }

  /** Keeps an order from expiring. Posting is idempotent, so this also makes good whatever a restarted Redis lost. */
  private renew(parcel: Parcel): void {
    if (this.connection.ready) this.attempt(parcel.id, () => this.post(parcel));
  }

  private async post({ id, bytes }: Parcel): Promise<void> {
    const { redis } = this.connection;
    const [, known] = await Promise.all([this.collect(id), redis.pexpire(orderKey(id), LIFETIME)]);
    if (!this.pending.has(id)) return;
    await Promise.all([
      known || redis.set(orderKey(id), bufferOf(bytes), "PX", LIFETIME),
      this.queue.add("tile", {}, { ...JOB_OPTIONS, jobId: id }),
    ]);
  }

  private async collect(id: string): Promise<void> {
    const result = await this.connection.redis.getexBuffer(resultKey(id), "PX", AFTERLIFE);
    if (result) this.take(id)?.resolve(result);
  }

  private attempt(id: string, step: () => Promise<void>): void {
    if (!this.pending.has(id)) return;
    step().catch((error: unknown) => {
      // While Redis is away, the order waits for its next renewal.
      if (this.connection.ready) this.take(id)?.reject(new InputError(`Redis refused a tile: ${messageOf(error)}`));
    });
  }

  private take(id: string): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    return pending;
  }
}
