// Builds what browsers load: dist/nodes/register.html with its icons, and resources/.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { definitions } from "../nodes/definitions.js";
import { outlinePath } from "../nodes/ui-field-map/outline-tiles.js";
import { formOf } from "./form-html.js";
import { helpPageOf } from "./help-html.js";
import { writeOutlines } from "./outlines.js";

const root = join(__dirname, "../..");
const resources = join(root, "resources");
const read = (path: string): string => readFileSync(join(root, path), "utf8");
const { name: packageName } = JSON.parse(read("package.json")) as { name: string };

const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".css": "text" },
  // Leaflet's default build sets window.L, which something else on the page may own.
  alias: { leaflet: "leaflet/dist/leaflet-src.esm.js", "leaflet/dist/leaflet.css": "leaflet/dist/leaflet.css" },
};

/** The forms, the help and the code that registers them, and the forms' heavy parts as files of their own. */
async function bundleEditor(): Promise<void> {
  const enrichments = definitions
    .map(({ type }) => ({ in: `nodes/${type}/editor/enrich.ts`, out: `editor-${type}`, type }))
    .filter((entry) => existsSync(join(root, entry.in)));
  const registrations = definitions.map(({ type }) => {
    const url = enrichments.some((entry) => entry.type === type) ? `"resources/${packageName}/editor-${type}.js"` : "";
    return `registerType(require("./${type}/definition.ts").definition, ${url});`;
  });
  const entry = ['import { registerType } from "./shared/editor/register.ts";', ...registrations].join("\n");

  mkdirSync(resources, { recursive: true });
  for (const file of readdirSync(resources)) if (file.startsWith("editor-")) rmSync(join(resources, file));
  const [main] = await Promise.all([
    build({
      ...common,
      stdin: { contents: entry, resolveDir: join(root, "nodes") },
      write: false,
    }),
    build({
      ...common,
      entryPoints: Object.fromEntries(enrichments.map((entry) => [entry.out, entry.in])),
      format: "esm",
      splitting: true,
      // Beside the widget, whose code finds the outlines from its own address.
      outdir: resources,
      chunkNames: "editor-[hash]",
    }),
  ]);

  const html = [
    `<style>${["form", "panels"].map((name) => read(`nodes/shared/editor/${name}.css`)).join("")}</style>`,
    ...definitions.flatMap((definition) => {
      const help = helpPageOf(definition, read(`nodes/${definition.type}/help.md`));
      return [
        `<script type="text/html" data-template-name="${definition.type}">${formOf(definition)}</script>`,
        `<script type="text/html" data-help-name="${definition.type}">${help}</script>`,
      ];
    }),
    `<script type="text/javascript">${main.outputFiles[0].text}</script>`,
  ];
  writeFileSync(join(root, "dist/nodes/register.html"), html.join("\n"));

  for (const { type } of definitions.filter(({ config }) => !config)) {
    cpSync(join(root, `nodes/${type}/icons`), join(root, "dist/nodes/icons"), { recursive: true });
  }
}

/** What Dashboard loads: the module that package.json names, and the outlines beside it. */
async function bundleWidget(): Promise<void> {
  const outfile = join(resources, "ui-field-map.js");
  await build({ ...common, entryPoints: ["nodes/ui-field-map/widget/main.ts"], format: "esm", outfile });
  // The world tile is written last, so it stands for them all.
  if (!existsSync(join(resources, outlinePath(0, 0, 0)))) await writeOutlines(resources);
}

void bundleEditor();
void bundleWidget();
