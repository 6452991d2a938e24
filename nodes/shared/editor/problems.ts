import { SettingError } from "../../../lib/model/errors.js";
import { parseSetting } from "../../../lib/settings/declare.js";
import { type NodeDefinition, readSettings } from "../definition.js";

/** Node-RED puts an environment variable in place of such a value when the flow starts. */
export function isVariable(value: unknown): boolean {
  return typeof value === "string" && /^\$(\{[^}]+\}|\(\w+\))$/.test(value);
}

/** What is wrong with a node's settings, by name. Secrets and variables are known only to the runtime. */
export function problemsOf(definition: NodeDefinition, values: Record<string, unknown>): Map<string, string> {
  const problems = new Map<string, string>();
  const attempt = (read: () => unknown): void => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof SettingError)) throw error;
      if (!definition.secrets?.includes(error.setting)) problems.set(error.setting, error.problem);
    }
  };
  const settings = Object.entries(definition.settings);
  const known = settings.filter(([name]) => !isVariable(values[name]));
  for (const [name, setting] of known) attempt(() => parseSetting(name, setting, values[name]));
  if (definition.check && problems.size === 0 && known.length === settings.length) {
    attempt(() => readSettings(definition, values));
  }
  return problems;
}
