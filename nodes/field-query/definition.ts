import { TextError } from "../../lib/expression/tree.js";
import { SettingError } from "../../lib/model/errors.js";
import { planQuery, regionsOf } from "../../lib/query/plan.js";
import { streamQuerySettings } from "../../lib/settings/stream-query.js";
import type { NodeDefinition } from "../shared/definition.js";

export const definition: NodeDefinition<typeof streamQuerySettings> = {
  type: "field-query",
  label: "query",
  uses: { index: "field-index" },
  inputs: 1,
  outputs: ["frames, movies or aggregates"],
  settings: streamQuerySettings,
  check({ query, regions }) {
    try {
      if (query) planQuery(query, regionsOf(regions));
    } catch (error) {
      throw error instanceof TextError ? new SettingError("query", error.message) : error;
    }
  },
};
