import { feedSettings, simulatorSettings } from "../../lib/settings/simulator.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition = {
  type: "field-simulator",
  label: "simulator",
  inputs: 0,
  outputs: ["simulated readings"],
  settings: { ...simulatorSettings, ...feedSettings },
} satisfies NodeDefinition;
