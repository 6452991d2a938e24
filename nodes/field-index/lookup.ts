import type { Node } from "node-red";
import type { RedisLink } from "../../lib/distribute/link.js";
import type { DurableIndex } from "../../lib/engine/durable-index.js";
import type { Engine } from "../../lib/engine/engine.js";
import { messageOf, SettingError } from "../../lib/model/errors.js";
import { failureOf, type NodeContext } from "../shared/runtime.js";
import { showLink } from "./redis.js";

export interface RunningIndex {
  index: DurableIndex;
  engine: Engine;
  link?: RedisLink;
  /** Nodes that are closing add the input that they have yet to store. The index closes after it. */
  finishing: Set<Promise<void>>;
}

type Context = Pick<NodeContext<never>, "RED" | "config" | "node" | "amendStatus">;

export const running = new WeakMap<Node, RunningIndex>();

/** The index that a node names. */
export function indexOf(context: Context): RunningIndex {
  const { RED, config } = context;
  const node = RED.nodes.getNode(String(config.index));
  const found = node && running.get(node);
  if (found?.link) showLink(context, found.link);
  if (found) return found;
  if (!config.index) throw new SettingError("index", "choose one");
  const failure = node && failureOf(node);
  throw new SettingError("index", failure ? messageOf(failure) : `"${String(config.index)}" is missing or disabled`);
}

export function engineOf(context: Context): Engine {
  return indexOf(context).engine;
}
