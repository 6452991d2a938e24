import { SettingError } from "../../../lib/model/errors.js";
import { parseSetting } from "../../../lib/settings/declare.js";
import { isVariable, type NodeDefinition, readSettings } from "../definition.js";
import { attempt } from "./settings.js";

let last: { definition: NodeDefinition; given: unknown[]; problems: ReadonlyMap<string, string> } | undefined;

/** What is wrong with a node's settings, by name. Secrets and variables are known only to the runtime. */
export function problemsOf(definition: NodeDefinition, values: Record<string, unknown>): ReadonlyMap<string, string> {
  // Node-RED asks once for each property at each key, and a check may read a long table.
  const given = Object.keys(definition.settings).map((name) => values[name]);
  if (last?.definition !== definition || last.given.some((value, at) => value !== given[at])) {
    last = { definition, given, problems: findProblems(definition, values) };
  }
  return last.problems;
}

function findProblems(definition: NodeDefinition, values: Record<string, unknown>): Map<string, string> {
  const problems = new Map<string, string>();
  const test = (read: () => unknown): void => {
    const error = attempt(read);
    if (error instanceof SettingError && !definition.secrets?.includes(error.setting)) {
      problems.set(error.setting, error.problem);
    }
  };
  const settings = Object.entries(definition.settings);
  const known = settings.filter(([name]) => !isVariable(values[name]));
  for (const [name, setting] of known) test(() => parseSetting(name, setting, values[name]));
  if (definition.check && problems.size === 0 && known.length === settings.length) {
    test(() => readSettings(definition, values));
  }
  return problems;
}
