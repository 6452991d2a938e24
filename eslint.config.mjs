import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of lib/, lowest first. Each may import only from those before it. */
const layers = [
  "model",
  "geo",
  "expression",
  "settings",
  "index",
  "interpolate",
  "raster",
  "ingest",
  "formats",
  "simulate",
  "analysis",
  "execute",
  "engine",
  "query",
  "pilots",
  "distribute",
  "cli",
];

const oneWayImports = layers.map((layer, at) => ({
  files: [`lib/${layer}/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          { regex: "node-red|/nodes/", message: "lib/ knows nothing of Node-RED." },
          {
            regex: `^(\\.\\./)+(${[...layers.slice(at + 1), "library"].join("|")})[/.]`,
            message: `lib/${layer} may import only from the layers before it in eslint.config.mjs.`,
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ["dist", "resources"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["test/{install,integration,support}/**"], languageOptions: { globals: globals.browser } },
  { files: ["test/**"], languageOptions: { globals: globals.mocha } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strict],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-lines": ["error", 400],
    },
  },
  // Node-RED makes its nodes synchronously, so what they load on first use cannot wait for an import().
  { files: ["nodes/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  oneWayImports,
);
