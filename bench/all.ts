// `npm run bench`: the engine's benchmarks, or those that are named. docs/performance.md lists them all.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";

const CORE = ["race", "settings", "memory", "flow", "command-line"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : CORE;

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
for (const name of chosen) {
  console.log(`## ${name}\n`);
  const { status } = spawnSync(process.execPath, [join(__dirname, `${name}.js`)], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
