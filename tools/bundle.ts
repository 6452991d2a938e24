// Builds what the Node-RED editor loads: dist/nodes/register.html with its icons, and resources/editor/.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { definitions } from "../nodes/definitions.js";
import { bundleWidget } from "./bundle-widget.js";
import { formOf, helpPageOf } from "./editor-html.js";

const root = join(__dirname, "../..");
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
    .map(({ type }) => ({ in: `nodes/${type}/editor/enrich.ts`, out: type }))
    .filter((entry) => existsSync(join(root, entry.in)));
  const urls = enrichments.map(({ out }) => [out, `resources/${packageName}/editor/${out}.js`]);

  rmSync(join(root, "resources/editor"), { recursive: true, force: true });
  const [main] = await Promise.all([
    build({
      ...common,
      entryPoints: ["nodes/shared/editor/main.ts"],
      define: { ENRICHMENTS: JSON.stringify(Object.fromEntries(urls)) },
      write: false,
    }),
    build({
      ...common,
      entryPoints: enrichments,
      format: "esm",
      splitting: true,
      loader: { ".css": "text" },
      outdir: "resources/editor",
    }),
  ]);

  const html = [
    `<style>${read("nodes/shared/editor/form.css")}</style>`,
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
