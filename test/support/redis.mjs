import { spawn } from "node:child_process";
import { Redis } from "ioredis";
import { decodeBatch } from "../../dist/lib/formats/batch-codec.js";
import { readingAt } from "../../dist/lib/model/reading.js";
import { scratchFolder, startCli } from "./cli.mjs";
import { endProcess, findProgram, isRunning } from "./program.mjs";
import { freePort, until } from "./wait.mjs";

const [servers, services] = [new Set(), new Set()];
process.once("exit", () => [...servers, ...services].forEach((child) => child.kill("SIGKILL")));

/**
 * Starts Redis on a free loopback port, with its append-only file on. `config` is more arguments. After `kill` or
 * `stop`, `start` brings it back with the same port and files; `start({ empty: true })` without the files.
 */
export async function startRedis({ password, config = [] } = {}) {
  const program = findProgram("redis-server");
  const port = await freePort();
  const options = ["--port", port, "--bind", "127.0.0.1", "--save", "", "--appendonly", "yes", ...config];
  if (password) options.push("--requirepass", password);
  let [child, folder] = [undefined, scratchFolder()];

  async function start({ empty = false } = {}) {
    if (empty) folder = scratchFolder();
    child = spawn(program, [...options.map(String), "--dir", folder]);
    servers.add(child);
    let log = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
    await until(() => /Ready to accept/.test(log) || !isRunning(child), "Redis to start");
    if (!isRunning(child)) throw new Error(`Redis did not start:\n${log}`);
  }
  const connect = () => new Redis({ host: "127.0.0.1", port, password, disconnectTimeout: 0 }).on("error", () => {});
  async function call(command, ...words) {
    const client = connect();
    return client[command](...words).finally(() => client.disconnect());
  }

  await start();
  return {
    port,
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    start,
    connect,
    /** One ioredis command, on a connection of its own. */
    call,
    /** Every reading in the stream, as often as it is there. */
    async readings() {
      const entries = await call("xrangeBuffer", "spatial-field:readings", "-", "+");
      const batches = entries.map(([, [, bytes]]) => decodeBatch(bytes));
      return batches.flatMap((batch) => Array.from({ length: batch.count }, (_, i) => readingAt(batch, i)));
    },
    signal: (name) => child.kill(name),
    kill: () => endProcess(child, "SIGKILL"),
    stop: () => endProcess(child),
  };
}

export async function startService(args, greeting, env) {
  const { child, output, finished } = startCli(args, { env: { ...process.env, ...env } });
  services.add(child);
  await until(() => greeting.test(output.stderr) || !isRunning(child), `${args[0]} to start`);
  if (!isRunning(child)) throw new Error(`${args[0]} did not start:\n${(await finished).stderr}`);
  return {
    finished,
    log: () => output.stderr,
    signal: (name) => child.kill(name),
    kill: () => endProcess(child, "SIGKILL"),
    stop: () => endProcess(child).then(() => finished),
  };
}

export const startWorker = (url, env) => startService(["worker", "--redis", url, "--threads", 1], /Waiting for/, env);

export const ingestCommand = (broker, url, ...flags) =>
  ["ingest", "--broker", broker.url, "--topic", "sensors/#", "--redis", url].concat(flags);

export const startIngester = (...given) => startService(ingestCommand(...given), /Reading sensors/);

/** Kills the workers and ingesters that still run. */
export async function killServices() {
  await Promise.all([...services].map((child) => endProcess(child, "SIGKILL")));
  services.clear();
}
