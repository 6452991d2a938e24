import { InputError, SettingError } from "../model/errors.js";

/** The values that a setting can have. */
export interface SettingType<T> {
  /** Throws an InputError that says what is wrong. */
  read(text: string): T;
  /** A drop-down list in a form. */
  choices?: readonly string[];
  /** The text may hold a password, so no message repeats it. */
  secret?: true;
}

/**
 * The one declaration of a setting. Runtime checks, edit forms, command-line flags and the reference tables are all
 * made from it.
 */
export interface Setting<T = unknown> {
  label: string;
  /** One or two sentences. Markdown code spans are allowed. */
  help: string;
  /** Reads the setting's text. Numbers, booleans and lists are first written as text, and objects as JSON. */
  type: SettingType<T>;
  /** The default, as a user would write it. */
  default?: string;
  /** Where there is no fixed default, what an empty setting means. */
  unset?: string;
  required?: true;
  /** Folded away in the edit form. */
  advanced?: true;
  /** Edited in a text area. */
  multiline?: true;
}

export type SettingsTable = Record<string, Setting>;

/** A table's settings, read and checked. */
export type SettingsOf<Table extends SettingsTable> = {
  [Name in keyof Table]:
    | ReturnType<Table[Name]["type"]["read"]>
    | (Table[Name] extends { default: string } | { required: true } ? never : undefined);
};

/** A table's settings as a user writes them. */
export type OptionsOf<Table extends SettingsTable> = { [Name in keyof Table]?: string | number | boolean | object };

function textOf(given: unknown): string {
  if (given === undefined || given === null) return "";
  if (given instanceof Date) return given.toJSON();
  if (Array.isArray(given) && given.every((item) => typeof item !== "object")) return given.join(",");
  return typeof given === "object" ? JSON.stringify(given) : String(given).trim();
}

/** Reads one setting; a missing or empty one takes its default. Throws a SettingError. */
export function parseSetting<T>(name: string, setting: Setting<T>, given: unknown): T | undefined {
  const text = textOf(given) || setting.default;
  if (text === undefined) {
    if (setting.required) throw new SettingError(name, "is required");
    return undefined;
  }
  try {
    return setting.type.read(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const shown = text.length > 40 || setting.multiline || setting.type.secret ? "" : `, not "${text}"`;
    throw new SettingError(name, error.message + shown);
  }
}

/** Reads a table's settings from a node's configuration, flags or options. Other keys are ignored. */
export function parseSettings<Table extends SettingsTable>(table: Table, given: object): SettingsOf<Table> {
  const values = given as Record<string, unknown>;
  const entries = Object.entries(table).map(([name, setting]) => [name, parseSetting(name, setting, values[name])]);
  return Object.fromEntries(entries) as SettingsOf<Table>;
}
