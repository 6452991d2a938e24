import { planQuery, regionsOf } from "../../lib/query/plan.js";
import { streamQuerySettings } from "../../lib/settings/stream-query.js";
import { type NodeDefinition, parsedAs } from "../shared/definition.js";

export const definition: NodeDefinition<typeof streamQuerySettings> = {
  type: "field-query",
  label: "query",
  uses: { index: "field-index" },
  inputs: 1,
  outputs: ["frames, movies or aggregates"],
  settings: streamQuerySettings,
  check({ query, regions }) {
    if (query) parsedAs("query", () => planQuery(query, regionsOf(regions)));
  },
};
