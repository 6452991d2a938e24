import { Engine } from "../../lib/engine/engine.js";
import { defineNode } from "../shared/runtime.js";
import { definition } from "./definition.js";
import { engines } from "./lookup.js";

export const fieldIndex = defineNode(definition, ({ node, settings }) => {
  const engine = new Engine(settings);
  engines.set(node, engine);
  return { close: () => engine.close() };
});
