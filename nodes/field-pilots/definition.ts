import { pilotsNodeSettings } from "../../lib/settings/pilots.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition = {
  type: "field-pilots",
  label: "pilots",
  inputs: 1,
  outputs: ["outputs", "errors", "mode changes"],
  settings: pilotsNodeSettings,
} satisfies NodeDefinition;
