import { engineSettings } from "../../lib/settings/engine.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof engineSettings> = {
  type: "field-index",
  label: "index",
  config: true,
  inputs: 0,
  outputs: [],
  settings: engineSettings,
};
