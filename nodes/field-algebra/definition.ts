import { TextError } from "../../lib/expression/tree.js";
import { SettingError } from "../../lib/model/errors.js";
import { parseFormula } from "../../lib/query/formula.js";
import { algebraSettings } from "../../lib/settings/algebra.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof algebraSettings> = {
  type: "field-algebra",
  label: "algebra",
  inputs: 1,
  outputs: ["frames or movies"],
  settings: algebraSettings,
  check({ expression, grid }) {
    try {
      parseFormula(expression, grid);
    } catch (error) {
      throw error instanceof TextError ? new SettingError("expression", error.message) : error;
    }
  },
};
