import { checkColours } from "../../lib/settings/colour.js";
import { mapSettings } from "../../lib/settings/map.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof mapSettings> = {
  type: "ui-field-map",
  label: "field map",
  widget: true,
  inputs: 1,
  outputs: ["clicked place"],
  settings: mapSettings,
  check: checkColours,
};
