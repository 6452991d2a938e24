import { SettingError } from "../../../lib/model/errors.js";
import { parseSetting, type SettingsOf, type SettingsTable } from "../../../lib/settings/declare.js";
import type { Form } from "./form.js";

/** What `read` gives, or the SettingError that it throws. */
export function attempt<T>(read: () => T): T | SettingError {
  try {
    return read();
  } catch (error) {
    if (error instanceof SettingError) return error;
    throw error;
  }
}

/** Shows an attempt's error at the setting that it names, and clears the others among `names`. */
export function reportOn(form: Form, names: string[], outcome: unknown): void {
  const error = outcome instanceof SettingError ? outcome : undefined;
  for (const name of names) form.report(name, error?.setting === name ? error.problem : undefined);
}

/** One setting of a node or a form, unless it is empty or bad. */
export function settingOf<Table extends SettingsTable, Name extends keyof Table & string>(
  table: Table,
  name: Name,
  properties: Record<string, unknown>,
): SettingsOf<Table>[Name] | undefined {
  const value = attempt(() => parseSetting(name, table[name], properties[name]));
  return value instanceof SettingError ? undefined : (value as SettingsOf<Table>[Name]);
}
