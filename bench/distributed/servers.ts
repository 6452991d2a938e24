import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Redis } from "ioredis";
import { scratchFile } from "../measure.js";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Resolves when the program has greeted. It ends with this process. */
function start(program: string, words: string[], greeting: RegExp): Promise<ChildProcess> {
  const child = spawn(program, words, { env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` } });
  process.prependListener("exit", () => child.kill("SIGKILL"));
  let log = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => greeting.test((log += text)) && resolve(child));
    }
    child.on("error", reject).on("close", () => reject(new Error(`${program} ended:\n${log}`)));
  });
}

export async function startRedis(): Promise<URL> {
  const port = await freePort();
  const folder = scratchFile("redis");
  mkdirSync(folder);
  const options = ["--bind", "127.0.0.1", "--port", `${port}`, "--dir", folder, "--save", "", "--appendonly", "yes"];
  await start("redis-server", [...options, "--auto-aof-rewrite-percentage", "0"], /Ready to accept/);
  return new URL(`redis://127.0.0.1:${port}`);
}

export async function startBroker(): Promise<{ port: number; cpu(): number }> {
  const port = await freePort();
  const config = scratchFile("mosquitto.conf");
  writeFileSync(config, `listener ${port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 0\n`);
  const { pid } = await start("mosquitto", ["-c", config], / running/);
  return { port, cpu: () => parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e9 };
}

export function startWorker(redis: URL): Promise<ChildProcess> {
  const command = join(__dirname, "../../lib/cli/main.js");
  return start(process.execPath, [command, "worker", "--redis", redis.href, "--threads", "1"], /Waiting for/);
}

/** The CPU seconds of this process so far, on all its threads. */
export function ownCpu(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The sum of some of the figures that Redis keeps about itself. */
export async function redisFigure(redis: Redis, ...names: string[]): Promise<number> {
  const info = await redis.info();
  return names.reduce((sum, name) => sum + Number(new RegExp(`^${name}:(.*)`, "m").exec(info)?.[1]), 0);
}

export const redisCpu = (redis: Redis): Promise<number> => redisFigure(redis, "used_cpu_sys", "used_cpu_user");

export const rounded = (number: number): string => number.toLocaleString("en", { maximumSignificantDigits: 3 });
