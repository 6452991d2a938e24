import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/lib/cli/main.js", import.meta.url));

/**
 * Starts `spatial-field` and leaves it running. `output` holds its stdout and stderr so far; `finished` resolves to
 * `{ status, signal, stdout, stderr }`. The options are those of `spawn`.
 */
export function startCli(args, options = {}) {
  const child = spawn(process.execPath, [CLI, ...args.map(String)], options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name]?.setEncoding("utf8").on("data", (text) => (output[name] += text));
  const finished = once(child, "close").then(([status, signal]) => ({ status, signal, ...output }));
  return { child, output, finished };
}

/** Runs `spatial-field` to its end, with `input` on its stdin. Resolves to `{ status, signal, stdout, stderr }`. */
export function runCli(args, { input, ...options } = {}) {
  const { child, finished } = startCli(args, options);
  // A command may stop before it has read its input.
  child.stdin.on("error", () => {}).end(input);
  return finished;
}

let scratchRoot;

/** A new, empty folder that is removed when the tests end. */
export function scratchFolder() {
  if (!scratchRoot) {
    scratchRoot = mkdtempSync(join(tmpdir(), "spatial-field-"));
    process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, "test-"));
}
