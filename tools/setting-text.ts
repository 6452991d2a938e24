import { marked } from "marked";
import type { Setting } from "../lib/settings/declare.js";

export const escape = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A line of Markdown as HTML. */
export const inline = (markdown: string): string => marked.parseInline(markdown, { async: false });

/** What applies when a setting is left empty, in Markdown. */
export function defaultOf(setting: Setting): string {
  if (setting.default !== undefined) return `\`${setting.default}\``;
  return setting.required ? "required" : (setting.unset ?? "none");
}

/** A setting's help in Markdown, with its choices if the help does not name them all. */
export function helpOf(setting: Setting): string {
  const choices = setting.type.choices?.map((name) => `\`${name}\``) ?? [];
  const named = choices.every((choice) => setting.help.includes(choice));
  return named ? setting.help : `${setting.help} One of ${choices.join(", ")}.`;
}
