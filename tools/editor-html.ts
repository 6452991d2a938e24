import { marked } from "marked";
import type { Setting } from "../lib/settings/declare.js";
import { flag } from "../lib/settings/types.js";
import type { NodeDefinition } from "../nodes/shared/definition.js";
import { choicesOf, defaultOf, helpOf } from "./setting-text.js";

/** Properties that Node-RED itself keeps on a node. */
const RESERVED =
  /^([a-jl-z]|id|type|name|wires|icon|info|inputs|outputs|status|changed|dirty|valid|selected|moved|resize|users|credentials)$/;

const escape = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const inline = (markdown: string): string => marked.parseInline(markdown, { async: false });
const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** A node's edit form: the config nodes it uses, its common settings, and the rest folded away. */
export function formOf(definition: NodeDefinition): string {
  const prefix = definition.config ? "node-config-input" : "node-input";
  const plainRow = (name: string, label: string, control = `<input type="text" id="${prefix}-${name}">`): string =>
    `<div class="form-row" data-setting="${name}"><label for="${prefix}-${name}">${escape(label)}</label>${control}</div>`;

  const settingRow = ([name, setting]: [string, Setting]): string => {
    if (RESERVED.test(name)) throw new Error(`${definition.type}: Node-RED uses the property "${name}"; rename it`);
    const id = `${prefix}-${name}`;
    const control = controlOf(setting, `id="${id}" aria-describedby="${id}-note"`, definition.secrets?.includes(name));
    const note = `<div class="field-problem" role="alert"></div><div class="field-help">${inline(setting.help)}</div>`;
    return plainRow(name, setting.label, `${control}<div class="field-note" id="${id}-note">${note}</div>`);
  };
  const settings = Object.entries(definition.settings);
  const advanced = settings.filter(([, setting]) => setting.advanced).map(settingRow);
  const sizer = `<button type="button" class="red-ui-button" id="${prefix}-sizer"></button>`;

  return [
    `<div class="field-form" data-type="${definition.type}">`,
    plainRow("name", "Name", `<input type="text" id="${prefix}-name" placeholder="${escape(definition.label)}">`),
    ...Object.keys(definition.uses ?? {}).map((name) => plainRow(name, capitalised(name))),
    ...(definition.widget
      ? [
          plainRow("group", "Group"),
          plainRow("sizer", "Size", sizer),
          ...["width", "height", "order"].map((name) => plainRow(name, capitalised(name))),
        ]
      : []),
    ...settings.filter(([, setting]) => !setting.advanced).map(settingRow),
    advanced.length > 0
      ? `<details class="field-advanced"><summary>Advanced <span></span></summary>${advanced.join("\n")}</details>`
      : "",
    `</div>`,
  ].join("\n");
}

function controlOf(setting: Setting, attributes: string, secret = false): string {
  const empty = escape(defaultOf(setting).replaceAll("`", ""));
  const choices = choicesOf(setting);
  if (setting.type === flag) return `<input type="checkbox" ${attributes}>`;
  if (choices) {
    const options = choices.map((name) => `<option value="${escape(name)}">${escape(name)}</option>`);
    if (setting.default === undefined) options.unshift(`<option value="">${empty}</option>`);
    return `<select ${attributes}>${options.join("")}</select>`;
  }
  attributes += ` placeholder="${empty}" spellcheck="false"`;
  if (setting.multiline) return `<textarea rows="4" wrap="off" ${attributes}></textarea>`;
  return `<input type="${secret ? "password" : "text"}" ${attributes}>`;
}

/** A node's page in the help sidebar: its own Markdown, then its settings. */
export function helpPageOf(definition: NodeDefinition, markdown: string): string {
  const entries = Object.entries(definition.settings).map(
    ([name, setting]) =>
      `<dt>${escape(setting.label)} <span class="property-type">${name}</span></dt>` +
      `<dd>${inline(`${helpOf(setting)} ${setting.required ? "Required" : `Default: ${defaultOf(setting)}`}.`)}</dd>`,
  );
  const settings =
    entries.length > 0 ? `<h3>Settings</h3><dl class="message-properties">${entries.join("\n")}</dl>` : "";
  return marked.parse(markdown.replace(PROPERTY_LIST, propertyList), { async: false }) + settings;
}

/** Node-RED's Markdown for message properties: lines of `: name (type) : description`. */
const PROPERTY_LIST = /(?:^: .+\n?(?:^ +\S.*\n?)*\n*)+/gm;

function propertyList(lines: string): string {
  const entries = lines
    .split(/^: /m)
    .slice(1)
    .map((entry) => {
      const [, name, type = "", text] = /^(.+?)(?: \((.+?)\))? ?: (.*)$/s.exec(entry.trim()) ?? [
        "",
        entry.trim(),
        "",
        "",
      ];
      const term = `${inline(name)} <span class="property-type">${escape(type)}</span>`;
      return `<dt>${term}</dt><dd>${inline(text)}</dd>`;
    });
  return `<dl class="message-properties">${entries.join("")}</dl>\n\n`;
}
