// The manual's links, commands and programs.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { marked } from "marked";
import { CLI, runCli, scratchFolder } from "../support/cli.mjs";

const root = join(import.meta.dirname, "../..");
const { name } = JSON.parse(readFileSync(join(root, "package.json")));
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs")).flatMap((file) => (file.endsWith(".md") ? `docs/${file}` : [])),
];

function tokensOf(path, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(path, "utf8")), (token) => void found.push(token));
  return found.filter(({ type }) => types.includes(type));
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const FILES = {
  "japan.geojson": '{"type": "Polygon", "coordinates": [[[140, 37], [141, 37], [141, 38], [140, 38], [140, 37]]]}',
  "walks.geojson": '{"type": "LineString", "coordinates": [[140.6, 37.4], [140.61, 37.41]]}',
  "schools.csv": "id,lon,lat\nnorth,140.6,37.6\n",
  "twice.plt": "program twice; inputs a, b (t) using closest(t); errors e: b - 2 * a at every 1 sec; end;",
  "a.txt": "#a\n:1714564800:1\n:1714564820:2\n",
  "b.txt": "#b\n:1714564800:2\n:1714564820:4\n",
  "spatial-field": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
};

const runIn = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH: cwd + delimiter + process.env.PATH } });

describe("the manual", function () {
  this.timeout(120_000);
  let samples;

  before("the files that the pages speak of", async () => {
    samples = scratchFolder();
    for (const [file, text] of Object.entries(FILES)) writeFileSync(join(samples, file), text, { mode: 0o755 });
    const script = `mkdir maps
      spatial-field simulate --sensors 40 --motion fixed --interval 1min --start 2024-05-01T11:55Z --out readings.csv
      spatial-field raster readings.csv --size 64 --format geotiff | tee maps/morning.tif > maps/noon.tif`;
    await runIn(samples, "sh", "-ec", script);
  });

  /** Runs a program in a new folder that has the package and the samples. */
  function run(program, ...args) {
    const folder = scratchFolder();
    cpSync(samples, folder, { recursive: true });
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(root, link, "junction");
    return runIn(folder, program, ...args);
  }

  for (const page of pages) {
    const path = join(root, page);

    it(`${page} has no broken link`, () => {
      for (const { href } of tokensOf(path, "link", "image").filter(({ href }) => !href.includes("://"))) {
        const [file, anchor] = href.split("#");
        const target = file ? join(dirname(path), file) : path;
        assert.ok(existsSync(target), href);
        if (anchor) assert.ok(tokensOf(target, "heading").map(anchorOf).includes(anchor), href);
      }
    });

    const blocks = (language) => tokensOf(path, "code").flatMap(({ lang, text }) => (lang === language ? text : []));
    const lines = blocks("sh").flatMap((text) => text.replaceAll("\\\n", "").split("\n"));
    for (const command of lines
      .map((line) => line.replace(/^npx /, ""))
      .filter((line) => line.startsWith("spatial-field "))) {
      // The integration tests start the servers that such commands need.
      if (/--(broker|redis|input)\b/.test(command)) {
        it(`${page} uses flags that exist: ${command}`, async () => {
          const { stdout } = await runCli([command.split(" ")[1], "--help"]);
          for (const flag of command.match(/--[\w-]+/g)) assert.ok(stdout.includes(`${flag} `), flag);
        });
      } else it(`${page} runs: ${command}`, () => run("sh", "-c", command));
    }

    const programs = blocks("js").filter((text) => text.includes(`require("${name}")`));
    for (const [at, program] of programs.entries()) {
      it(`${page} runs its program ${at + 1}`, () => run(process.execPath, "-e", `(async () => {${program}\n})()`));
    }
  }
});
