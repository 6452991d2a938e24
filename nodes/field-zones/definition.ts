import { zoneSettings } from "../../lib/settings/zones.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof zoneSettings> = {
  type: "field-zones",
  label: "zones",
  inputs: 1,
  outputs: ["statistics", "alarm events", "regions beyond the threshold"],
  settings: zoneSettings,
};
