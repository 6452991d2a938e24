import { Marked, type TokenizerAndRendererExtension } from "marked";
import type { NodeDefinition } from "../nodes/shared/definition.js";
import { defaultOf, escape, helpOf, inline } from "./setting-text.js";

type Property = [name: string, type: string, markdown: string];

/** Node-RED's `: name (type) : text`. Indented lines go on, and `_name_` is optional. */
const PROPERTY = /^: (.+?) \((.+?)\) : (.*(?:\n +\S.*)*)\n*/;

function listOf(properties: Property[]): string {
  const entries = properties.map(([name, type, markdown]) => {
    const optional = name.startsWith("_") ? ' class="optional"' : "";
    const term = `${escape(name.replace(/^_|_$/g, ""))} <span class="property-type">${escape(type)}</span>`;
    return `<dt${optional}>${term}</dt><dd>${inline(markdown)}</dd>`;
  });
  return `<dl class="message-properties">${entries.join("\n")}</dl>`;
}

const propertyList: TokenizerAndRendererExtension = {
  name: "properties",
  level: "block",
  tokenizer(source) {
    const properties: Property[] = [];
    let raw = "";
    for (let match; (match = PROPERTY.exec(source.slice(raw.length))); raw += match[0]) {
      properties.push([match[1], match[2], match[3]]);
    }
    return raw ? { type: "properties", raw, properties } : undefined;
  },
  renderer: (token) => listOf(token.properties as Property[]),
};

const markdownReader = new Marked({ extensions: [propertyList] });

/** A node's page in the help sidebar: its own Markdown, then its settings. */
export function helpPageOf(definition: NodeDefinition, markdown: string): string {
  const settings = Object.entries(definition.settings).map(([name, setting]): Property => {
    const empty = setting.required ? "Required." : `Default: ${defaultOf(setting)}.`;
    return [setting.label, name, `${helpOf(setting)} ${empty}`];
  });
  const page = markdownReader.parse(markdown, { async: false });
  return settings.length > 0 ? `${page}<h3>Settings</h3>${listOf(settings)}` : page;
}
