import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endProcess, findProgram, isRunning } from "./program.mjs";
import { freePort, until } from "./wait.mjs";

/** Starts Mosquitto on a loopback port: a free one, or a stopped broker's. `config` is more lines for its file. */
export async function startMosquitto({ port, config = [] } = {}) {
  const program = findProgram("mosquitto");
  port ??= await freePort();
  const folder = mkdtempSync(join(tmpdir(), "mosquitto-"));
  const file = join(folder, "mosquitto.conf");
  const lines = [`listener ${port} 127.0.0.1`, "allow_anonymous true", "max_queued_messages 0", ...config];
  writeFileSync(file, lines.join("\n") + "\n");

  const child = spawn(program, ["-c", file], { stdio: ["ignore", "ignore", "pipe"] });
  const end = () => child.kill();
  process.once("exit", end);
  child.once("exit", () => process.off("exit", end));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  await until(() => / running/.test(log) || !isRunning(child), "Mosquitto to start");
  rmSync(folder, { recursive: true });
  if (!isRunning(child)) throw new Error(`Mosquitto did not start:\n${log}`);
  return { port, url: `mqtt://127.0.0.1:${port}`, log: () => log, stop: () => endProcess(child) };
}
