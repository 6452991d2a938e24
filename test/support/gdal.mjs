import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { scratchFolder } from "./cli.mjs";
import { write } from "./frames.mjs";
import { findProgram } from "./program.mjs";

export function gdal(program, args, input) {
  const { status, stdout, stderr } = spawnSync(findProgram(program), args, { input, encoding: "utf8" });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout;
}

export const store = async (raster, options) =>
  (await write(raster, { out: scratchFolder(), filename: "map", ...options }))[0].path;
export const info = (path, ...flags) => JSON.parse(gdal("gdalinfo", ["-json", ...flags, path]));

export function cellsIn(path) {
  const raw = join(scratchFolder(), "raw");
  execFileSync(findProgram("gdal_translate"), ["-of", "ENVI", "-co", "INTERLEAVE=BSQ", path, raw]);
  return cellsOf(readFileSync(raw));
}

export function select(path, columns) {
  const args = ["-f", "GeoJSON", "/vsistdout/", path, "-dialect", "sqlite", "-sql", `SELECT ${columns}`];
  return JSON.parse(gdal("ogr2ogr", args)).features.map(({ properties }) => properties);
}
