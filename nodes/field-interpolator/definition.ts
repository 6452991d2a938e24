import { querySettings } from "../../lib/settings/query.js";
import { shareSettings } from "../../lib/settings/share.js";
import type { NodeDefinition } from "../shared/definition.js";

const settings = { ...querySettings, ...shareSettings };

export const definition: NodeDefinition<typeof settings> = {
  type: "field-interpolator",
  label: "interpolator",
  uses: { index: "field-index" },
  inputs: 1,
  outputs: ["tiles"],
  settings,
};
