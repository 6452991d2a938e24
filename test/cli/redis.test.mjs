import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { freePort } from "../support/wait.mjs";

const root = join(import.meta.dirname, "../..");
const file = join(scratchFolder(), "readings.csv");
writeFileSync(file, "x,y,value\n0,0,1\n900,900,2\n");

const raster = ["raster", file, "--size", "4", "--format", "asc", "--threads", "1"];
const commands = async () => [
  raster,
  ["worker"],
  ["ingest", "--broker", `mqtt://127.0.0.1:${await freePort()}`, "--topic", "a"],
];

/** The package, installed without some of its peers. Returns a function that runs Node there. */
function installWithout(...missing) {
  const folder = scratchFolder();
  for (const path of ["package.json", "dist/lib"]) cpSync(join(root, path), join(folder, path), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => !missing.includes(name))) {
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name), "junction");
  }
  return (...words) => spawnSync(process.execPath, words, { cwd: folder, encoding: "utf8" });
}

describe("commands that use Redis", () => {
  it("say what to install, while one machine needs none of it", async () => {
    const node = installWithout("bullmq", "ioredis");
    const run = (...words) => node("dist/lib/cli/main.js", ...words);
    const index = node("-e", 'new (require("./dist/lib/distribute/link.js").RedisLink)()');
    assert.match(index.stderr, /"npm install bullmq ioredis"/);
    assert.equal(run(...raster).status, 0);
    for (const command of await commands()) {
      const { status, stderr } = run(...command, "--redis", `redis://127.0.0.1:${await freePort()}`);
      assert.equal(status, 1);
      assert.match(stderr, /^spatial-field: .*"npm install bullmq ioredis".*\n$/);
    }
  });

  it("are not loaded by the nodes, the library or raster", () => {
    const script = `for (const file of ["nodes/register", "nodes/field-index/node", "lib/library", "lib/cli/raster"]) require("./dist/" + file);
      console.log(Object.keys(require.cache).join("\\n"))`;
    const { stdout } = spawnSync(process.execPath, ["-e", script], { cwd: root, encoding: "utf8" });
    assert.match(stdout, /engine\.js/);
    assert.doesNotMatch(stdout, /lib.distribute|bullmq|ioredis/);
  });

  it("say that Redis is not there, without its password", async () => {
    const port = await freePort();
    for (const command of await commands()) {
      const { status, stderr } = await runCli([...command, "--redis", `redis://me:hunter2@127.0.0.1:${port}`]);
      assert.equal(status, 1);
      assert.match(stderr, new RegExp(`^spatial-field: Redis at 127.0.0.1:${port} is away .*start redis-server.*\n$`));
      assert.doesNotMatch(stderr, /hunter2/);
    }
  });

  it("refuse a mistyped URL without repeating it", async () => {
    const urls = ["http://:hunter2@127.0.0.1", "redis://:hunter2%@127.0.0.1", "redis://127.0.0.1/0?password=hunter2"];
    const lines = [
      ...urls.map((url) => ["worker", "--redis", url]),
      [...raster, "--redis", "hunter2@127.0.0.1"],
      ["ingest", "--broker", "mqt://me:hunter2@127.0.0.1"],
    ];
    for (const line of lines) {
      const { status, stderr } = await runCli(line);
      assert.equal(status, 1);
      assert.match(stderr, /--(redis|broker): must be a URL such as/);
      assert.doesNotMatch(stderr, /hunter2/);
    }
  });
});
