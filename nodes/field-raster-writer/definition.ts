import { checkColours } from "../../lib/settings/colour.js";
import { writerSettings } from "../../lib/settings/writer.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof writerSettings> = {
  type: "field-raster-writer",
  label: "raster writer",
  inputs: 1,
  outputs: ["file"],
  settings: writerSettings,
  check: checkColours,
};
