import { type Command, Option } from "commander";
import { InputError, SettingError } from "../model/errors.js";
import type { Setting, SettingsTable } from "../settings/declare.js";
import { flag } from "../settings/types.js";

/** The flags that were given, as text (or true, for a switch) by setting name: what parseSettings reads. */
export type Flags = Record<string, string | boolean | undefined>;

/** One command of `spatial-field`. Its file exports it as `command`. */
export interface CommandDefinition {
  /** One line, for the list of commands. */
  summary: string;
  /** Help for each positional argument, keyed by its usage: `<file>`, `[file]`, `<files...>`. */
  arguments?: Record<string, string>;
  /** Each setting becomes a flag. */
  settings: SettingsTable;
  /** Settings whose flag takes several words, as in `--replay a.txt b.txt`. They reach `run` as arrays. */
  variadic?: string[];
  /** Command lines for the end of the help, without the leading `spatial-field`. */
  examples?: string[];
  /** What this throws as an InputError is printed as one line, and the exit status is 1. */
  run(flags: Flags, ...positional: string[]): void | Promise<void>;
}

/** What an empty setting means to a command, where that differs from the nodes. */
export type Fallback = { default: string } | { unset: string };

/** A table with other defaults. Parse the flags with the result, so that help and behaviour agree. */
export function withDefaults<Table extends SettingsTable>(
  table: Table,
  fallbacks: { [Name in keyof Table]?: Fallback },
): Table {
  const entries = Object.entries(table).map(([name, setting]) => {
    const fallback = fallbacks[name];
    return [
      name,
      fallback ? { ...setting, default: undefined, unset: undefined, required: undefined, ...fallback } : setting,
    ];
  });
  return Object.fromEntries(entries) as Table;
}

/** `sensorType` gives `--sensor-type`. */
export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

function optionsFor(name: string, setting: Setting, variadic: boolean): Option[] {
  const help = setting.help.replaceAll("`", "");
  if (setting.type === flag) {
    const on = new Option(flagOf(name), help);
    if (setting.default !== "true") return [on];
    return [on.hideHelp(), new Option(flagOf(name).replace("--", "--no-"), `Turns this off: ${help}`)];
  }
  const fallback = setting.default ?? setting.unset?.replaceAll("`", "");
  const note = setting.required ? " (required)" : fallback ? ` (default: ${fallback})` : "";
  return [new Option(`${flagOf(name)} <value${variadic ? "..." : ""}>`, help + note)];
}

export function addCommand(program: Command, name: string, definition: CommandDefinition): void {
  const { summary, settings, variadic = [], examples = [] } = definition;
  const command = program.command(name).description(summary);
  for (const [usage, help] of Object.entries(definition.arguments ?? {})) command.argument(usage, help);
  for (const [key, setting] of Object.entries(settings)) {
    for (const option of optionsFor(key, setting, variadic.includes(key))) {
      command.addOption(setting.advanced ? option.helpGroup("Advanced options:") : option.helpGroup("Options:"));
    }
  }
  if (examples.length > 0) {
    command.addHelpText("after", ["\nExamples:", ...examples.map((line) => `  spatial-field ${line}`)].join("\n"));
  }
  command.action(async () => {
    try {
      await definition.run(command.opts(), ...command.args);
    } catch (error) {
      const isFlag = error instanceof SettingError && Object.hasOwn(settings, error.setting);
      throw isFlag ? new InputError(`${flagOf(error.setting)}: ${error.problem}`) : error;
    }
  });
}
