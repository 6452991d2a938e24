import type { Setting } from "../lib/settings/declare.js";
import { flag } from "../lib/settings/types.js";
import type { NodeDefinition } from "../nodes/shared/definition.js";
import { defaultOf, escape, inline } from "./setting-text.js";

/** Properties that Node-RED itself keeps on a node. */
const RESERVED =
  /^([a-jl-z]|id|type|name|wires|icon|info|inputs|outputs|inputLabels|outputLabels|validationErrors|status|changed|dirty|valid|selected|moved|resize|users|credentials)$/;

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
  const { choices } = setting.type;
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
