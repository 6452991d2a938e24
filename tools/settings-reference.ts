// Writes docs/settings.md from the nodes' definitions: `npm run docs`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { definitions } from "../nodes/definitions.js";
import type { NodeDefinition } from "../nodes/shared/definition.js";
import { defaultOf, helpOf } from "./setting-text.js";

export const REFERENCE_PATH = join(__dirname, "../../docs/settings.md");

const INTRODUCTION = `# Settings

<!-- Made by \`npm run docs\` from the tables in lib/settings. -->

A setting has one name in a flow's JSON, in the library and on the command line, where \`sensorType\` is \`--sensor-type\`.
One that is missing or empty takes its default. In a flow, \`\${NAME}\` takes a setting from an environment variable.

Durations need a unit (\`ms\`, \`s\`, \`min\`, \`h\`, \`d\`). Lengths are metres unless they end in \`cm\` or \`km\`.
Settings marked † are under **Advanced** in the edit form.`;

function sectionOf({ type, uses = {}, optional, widget, settings, secrets }: NodeDefinition): string {
  const rows = [
    ...Object.entries(uses).map(([name, used]) => [
      `\`${name}\``,
      optional?.includes(name) ? "none" : "required",
      `The id of a \`${used}\` node.`,
    ]),
    ...(widget ? [["`group`", "required", "The Dashboard group. `order`, `width` and `height` place it there."]] : []),
    ...Object.entries(settings).map(([name, setting]) => [
      `\`${name}\`${setting.advanced ? " †" : ""}`,
      defaultOf(setting),
      helpOf(setting) + (secrets?.includes(name) ? " It is kept in Node-RED's credential store." : ""),
    ]),
  ];
  const table = [["Setting", "Default", "Meaning"], ["-", "-", "-"], ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
  );
  return `## ${type}\n\n${rows.length > 0 ? table.join("\n") : "No settings."}`;
}

export function settingsReference(): Promise<string> {
  return format([INTRODUCTION, ...definitions.map(sectionOf)].join("\n\n"), { parser: "markdown", printWidth: 120 });
}

if (require.main === module) void settingsReference().then((text) => writeFileSync(REFERENCE_PATH, text));
