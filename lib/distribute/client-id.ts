import { createHash } from "node:crypto";
import { hostname } from "node:os";
import type { Redis } from "ioredis";
import { PREFIX } from "./keys.js";

/**
 * An ingester's MQTT client id. It must differ from every other's, and be the same after a restart, or the broker keeps
 * its messages in vain. Redis lists its connections by name, so the first name that none has is that of whoever left.
 */
export async function claimClientId(redis: Redis, subscription: string, name?: string): Promise<string> {
  const digest = createHash("sha256").update(subscription).digest("hex").slice(0, 8);
  for (let number = 1; ; number++) {
    const id = `${PREFIX}-${digest}-${encodeURIComponent(name ?? `${hostname()}-${number}`)}`;
    // In one transaction, so that of two that start together, the second sees the first.
    const replies = await redis.multi().client("LIST").client("SETNAME", id).exec();
    if (name === undefined && String(replies?.[0][1]).includes(` name=${id} `)) continue;
    redis.options.connectionName = id;
    return id;
  }
}
