import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of an installed program. Debian keeps servers in /usr/sbin, which a user's PATH lacks. */
export function findProgram(name) {
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const path = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`This test needs ${name} on PATH; install it`);
  return path;
}

export const isRunning = (child) => child.exitCode === null && child.signalCode === null;

/** Signals a child process and waits for its end. */
export async function endProcess(child, signal = "SIGTERM") {
  if (!isRunning(child)) return;
  child.kill(signal);
  await once(child, "exit");
}
