import type { Redis } from "ioredis";
import { DAY, HOUR } from "../model/units.js";
import { NEEDS, READINGS } from "./keys.js";

/** While no index has said what it needs. */
const DEFAULT_RETENTION = HOUR;

/** An index needs its longest `window`; an ingester's values need their `hold` on top of that. */
type Need = "window" | "hold";

/** Asks that readings be kept for so long. The request outlasts its maker by a day, so a restart finds them. */
export async function announce(redis: Redis, need: Need, length: number): Promise<void> {
  await redis.zadd(NEEDS, Date.now() + length + DAY, `${need}:${length}`);
}

/** Drops the entries that nobody needs, or else those older than `retention`. Ages are by Redis's clock. */
export async function trim(redis: Redis, retention?: number): Promise<void> {
  const [seconds, micros] = await redis.time();
  const now = Number(seconds) * 1000 + Math.floor(Number(micros) / 1000);
  await redis.zremrangebyscore(NEEDS, "-inf", now);
  const needs = (await redis.zrangebyscore(NEEDS, "-inf", "+inf")).map((need) => need.split(":"));
  const longest = (kind: Need): number =>
    Math.max(0, ...needs.filter(([need]) => need === kind).map(([, length]) => Number(length)));
  const kept = retention ?? (longest("window") || DEFAULT_RETENTION) + longest("hold");
  await redis.xtrim(READINGS, "MINID", Math.max(0, Math.floor(now - kept)));
}
