import { probeSettings } from "../../lib/settings/probe.js";
import { interpolationSettings, windowSettings } from "../../lib/settings/query.js";
import type { NodeDefinition } from "../shared/definition.js";

const settings = { ...probeSettings, ...windowSettings, ...interpolationSettings };

export const definition: NodeDefinition<typeof settings> = {
  type: "field-probe",
  label: "probe",
  uses: { index: "field-index" },
  optional: ["index"],
  inputs: 1,
  outputs: ["estimates"],
  settings,
};
