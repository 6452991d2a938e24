import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<Record<never, never>> = {
  type: "field-grid-union",
  label: "grid union",
  inputs: 1,
  outputs: ["frame or movie"],
  settings: {},
};
