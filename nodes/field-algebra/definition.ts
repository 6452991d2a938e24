import { parseFormula } from "../../lib/query/formula.js";
import { algebraSettings } from "../../lib/settings/algebra.js";
import { type NodeDefinition, parsedAs } from "../shared/definition.js";

export const definition: NodeDefinition<typeof algebraSettings> = {
  type: "field-algebra",
  label: "algebra",
  inputs: 1,
  outputs: ["frames or movies"],
  settings: algebraSettings,
  check({ expression, grid }) {
    parsedAs("expression", () => parseFormula(expression, grid));
  },
};
