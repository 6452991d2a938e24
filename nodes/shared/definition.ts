import type { SettingsTable } from "../../lib/settings/declare.js";

/** What the runtime, the editor and the docs all need to know about a node. Browsers load it, so it has no I/O. */
export interface NodeDefinition<Table extends SettingsTable = SettingsTable> {
  /** Also the name of the node's folder and of its icon. */
  type: string;
  /** The name in the palette. */
  label: string;
  /** A config node has no place on the canvas. */
  config?: true;
  /** Properties that name a config node, with that node's type. */
  uses?: Record<string, string>;
  inputs: 0 | 1;
  /** A label for each output. */
  outputs: string[];
  settings: Table;
}
