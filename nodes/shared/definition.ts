import { TextError } from "../../lib/expression/tree.js";
import { SettingError } from "../../lib/model/errors.js";
import { parseSettings, type SettingsOf, type SettingsTable } from "../../lib/settings/declare.js";

/** What the runtime, the editor and the docs all need to know about a node. Browsers load it, so it has no I/O. */
export interface NodeDefinition<Table extends SettingsTable = SettingsTable> {
  /** Also the name of the node's folder and of its icon. */
  type: string;
  /** The name in the palette. */
  label: string;
  /** A config node has no place on the canvas. */
  config?: true;
  /** A Dashboard widget. It gets the properties `group`, `order`, `width` and `height`. */
  widget?: true;
  /** Properties that name a config node, with that node's type. */
  uses?: Record<string, string>;
  /** Those of them that may be left empty. */
  optional?: string[];
  inputs: 0 | 1;
  /** A label for each output. */
  outputs: string[];
  settings: Table;
  /** Settings that are kept in Node-RED's credential store, and so never in a flow's JSON. */
  secrets?: string[];
  /** Throws a SettingError if settings that are each valid do not go together. */
  check?(settings: SettingsOf<Table>): void;
}

/** Reads and checks a node's settings from its properties and credentials. Throws a SettingError. */
export function readSettings<Table extends SettingsTable>(
  definition: NodeDefinition<Table>,
  properties: object,
  credentials: Record<string, unknown> = {},
): SettingsOf<Table> {
  const secrets = definition.secrets ?? [];
  const given = { ...properties, ...Object.fromEntries(secrets.map((name) => [name, credentials[name]])) };
  try {
    const settings = parseSettings(definition.settings, given);
    definition.check?.(settings);
    return settings;
  } catch (error) {
    if (!(error instanceof SettingError && secrets.includes(error.setting))) throw error;
    throw new SettingError(error.setting, error.problem.replace(/, not ".*/s, ""));
  }
}

/** A node's secrets, as both sides of Node-RED declare them. */
export function credentialsOf({ secrets = [] }: Pick<NodeDefinition, "secrets">): Record<string, { type: "password" }> {
  return Object.fromEntries(secrets.map((name) => [name, { type: "password" }]));
}

/** Node-RED puts an environment variable in place of such a value when the flow starts. */
export function isVariable(value: unknown): boolean {
  return typeof value === "string" && /^\$(\{[\w.$-]+\}|\(\w+\))$/.test(value);
}

/** What `parse` makes of a setting that is written in a language. A fault in the text becomes that setting's. */
export function parsedAs<T>(setting: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof TextError ? new SettingError(setting, error.message) : error;
  }
}
