import type { Worker } from "bullmq";
import { bufferOf } from "../model/frame.js";
import { SECOND } from "../model/units.js";
import { BLOCK_TIME, type Connection } from "./connection.js";
import { LIFETIME, orderKey, PREFIX, resultKey, TILES, WORKER } from "./keys.js";
import type { ParcelThreads } from "./parcel-threads.js";
import { peer } from "./peers.js";

/** A dead worker's tiles go to another when their locks run out and the next check has seen it. */
const LOCK = 3 * SECOND;
const STALL_CHECK = SECOND;
/** A tile that has lost so many workers is taken to be what kills them. */
const MAX_STALLS = 5;

/** Takes tile orders from the queue. Threads compute, so the event loop is free to renew the locks. */
export async function startTileWorker({ redis }: Connection, pool: ParcelThreads): Promise<Worker> {
  const { Worker } = peer("bullmq");
  await redis.client("SETNAME", (redis.options.connectionName = WORKER));
  async function work({ id = "" }: { id?: string }): Promise<void> {
    const order = await redis.getBuffer(orderKey(id));
    // It has expired, so nobody waits for it.
    if (!order) return;
    await redis.set(resultKey(id), bufferOf(await pool.perform(order)), "PX", LIFETIME);
    void redis.unlink(orderKey(id)).catch(() => {});
  }
  return new Worker(TILES, work, {
    connection: redis,
    prefix: PREFIX,
    concurrency: pool.threads,
    lockDuration: LOCK,
    lockRenewTime: LOCK / 3,
    stalledInterval: STALL_CHECK,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: SECOND,
    drainDelay: BLOCK_TIME / SECOND,
  });
}
