import { durableSettings } from "../../lib/settings/engine.js";
import { redisSettings } from "../../lib/settings/redis.js";
import type { NodeDefinition } from "../shared/definition.js";

const settings = { ...durableSettings, ...redisSettings };

export const definition: NodeDefinition<typeof settings> = {
  type: "field-index",
  label: "index",
  config: true,
  inputs: 0,
  outputs: [],
  settings,
  secrets: ["redis"],
};
