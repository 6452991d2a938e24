import { checkInterpolation } from "../../lib/settings/query.js";
import { validationSettings } from "../../lib/settings/validation.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof validationSettings> = {
  type: "field-validate",
  label: "validate",
  uses: { index: "field-index" },
  inputs: 1,
  outputs: ["report", "flagged sensors"],
  settings: validationSettings,
  check: (settings) => checkInterpolation(settings, false),
};
