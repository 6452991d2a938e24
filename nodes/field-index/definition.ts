import { durableSettings } from "../../lib/settings/engine.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof durableSettings> = {
  type: "field-index",
  label: "index",
  config: true,
  inputs: 0,
  outputs: [],
  settings: durableSettings,
};
