// What the commands that talk to a server have in common.
import type { EventEmitter } from "node:events";
import { formatTime } from "../model/units.js";
import { redisFlag, serverUrl } from "../settings/redis.js";

export const brokerUrl = serverUrl(/^(mqtt|ws)s?:$/, "mqtt://127.0.0.1:1883");
export const requiredRedis = { ...redisFlag, required: true, advanced: undefined } as const;

/** Other users of a machine can read a command line, so a password may come from the environment. */
export function withPassword(url: URL, variable = "REDIS_PASSWORD"): URL {
  const complete = new URL(url);
  complete.password ||= encodeURIComponent(process.env[variable] ?? "");
  return complete;
}

export function log(text: string): void {
  console.error(`${formatTime(Date.now())} ${text}`);
}

/** Logs each new problem of something that mends itself, and its recovery. */
export function logProblems(source: EventEmitter<{ change: [] }> & { problem?: string }, recovery: string): void {
  let shown: string | undefined;
  const look = (): void => {
    if (source.problem !== shown) log((shown = source.problem) ?? recovery);
  };
  source.on("change", look);
  look();
}

/** Resolves at Ctrl-C or SIGTERM. A second one ends the process at once. */
export function stopSignal(): Promise<void> {
  const signals = ["SIGINT", "SIGTERM"];
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of signals) process.off(signal, stop);
      resolve();
    };
    for (const signal of signals) process.on(signal, stop);
  });
}
