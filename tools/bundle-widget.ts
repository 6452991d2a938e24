import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { outlinePath } from "../nodes/ui-field-map/outline-tiles.js";
import { writeOutlines } from "./outlines.js";

const ROOT = join(__dirname, "../..");
const RESOURCES = join(ROOT, "resources");

/** Builds what Dashboard loads: the module that package.json names, and the outlines beside it. */
export async function bundleWidget(): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: ["nodes/ui-field-map/widget/main.ts"],
    outfile: join(RESOURCES, "ui-field-map.js"),
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".css": "text" },
    // Leaflet's default build sets window.L, which another widget on the page may own.
    alias: { leaflet: "leaflet/dist/leaflet-src.esm.js", "leaflet/dist/leaflet.css": "leaflet/dist/leaflet.css" },
  });
  // The world tile is written last, so it stands for them all.
  if (!existsSync(join(RESOURCES, outlinePath(0, 0, 0)))) await writeOutlines(RESOURCES);
}
