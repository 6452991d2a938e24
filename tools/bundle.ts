// Builds what the Node-RED editor loads: dist/nodes/register.html with its icons, and resources/editor-*.js.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { definitions } from "../nodes/definitions.js";
import { bundleWidget } from "./bundle-widget.js";
import { formOf } from "./form-html.js";
import { helpPageOf } from "./help-html.js";

const root = join(__dirname, "../..");
const resources = join(root, "resources");
const read = (path: string): string => readFileSync(join(root, path), "utf8");
const { name: packageName } = JSON.parse(read("package.json")) as { name: string };

/** The settings bring their own messages, and zod's translations are half its weight. */
const withoutLocales: Plugin = {
  name: "without-locales",
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "" })),
};
const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  target: "es2022",
  plugins: [withoutLocales],
};

async function bundle(): Promise<void> {
  const enrichments = definitions
    .map(({ type }) => ({ in: `nodes/${type}/editor/enrich.ts`, out: `editor-${type}`, type }))
    .filter((entry) => existsSync(join(root, entry.in)));
  const urls = enrichments.map(({ type, out }) => [type, `resources/${packageName}/${out}.js`]);

  mkdirSync(resources, { recursive: true });
  for (const file of readdirSync(resources)) if (file.startsWith("editor-")) rmSync(join(resources, file));
  const [main] = await Promise.all([
    build({
      ...common,
      entryPoints: ["nodes/shared/editor/main.ts"],
      define: { ENRICHMENTS: JSON.stringify(Object.fromEntries(urls)) },
      write: false,
    }),
    build({
      ...common,
      entryPoints: Object.fromEntries(enrichments.map((entry) => [entry.out, entry.in])),
      format: "esm",
      splitting: true,
      loader: { ".css": "text" },
      alias: {
        leaflet: "leaflet/dist/leaflet-src.esm.js",
        "leaflet/dist/leaflet.css": "leaflet/dist/leaflet.css",
      },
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

void bundle();
void bundleWidget();
