import type { Node } from "node-red";
import type { Engine } from "../../lib/engine/engine.js";
import { InputError, messageOf } from "../../lib/model/errors.js";
import { failureOf, type NodeContext } from "../shared/runtime.js";

export const engines = new WeakMap<Node, Engine>();

/** The engine of the index that a node names. */
export function engineOf({ RED, config }: Pick<NodeContext<never>, "RED" | "config">): Engine {
  const index = RED.nodes.getNode(String(config.index));
  const engine = index && engines.get(index);
  if (engine) return engine;
  const failure = index && failureOf(index);
  throw new InputError(failure ? `index: ${messageOf(failure)}` : "index: choose one");
}
