import type { Node, NodeStatus } from "node-red";
import type * as Link from "../../lib/distribute/link.js";
import type { DurableIndex } from "../../lib/engine/durable-index.js";
import type { DurableSettings } from "../../lib/settings/engine.js";
import type { NodeContext } from "../shared/runtime.js";

/** Opens an index with Redis, and logs each new problem. */
export function linkToRedis(node: Node, url: URL, index: DurableIndex, settings: DurableSettings): Link.RedisLink {
  const { RedisLink } = require("../../lib/distribute/link.js") as typeof Link;
  return new RedisLink(url, index, settings).on("change", ({ problem, text }) => {
    if (problem) node.warn(problem);
    else node.log(text);
  });
}

/** An index has no place on the canvas, so the nodes that use it show how its link is. */
export function showLink(
  { node, amendStatus }: Pick<NodeContext<never>, "node" | "amendStatus">,
  link: Link.RedisLink,
): void {
  const show = (): void => amendStatus((status) => withLink(status, link.state));
  link.on("change", show);
  node.on("close", () => void link.off("change", show));
  show();
}

function withLink(status: NodeStatus, { working, text, problem }: Link.LinkState): NodeStatus {
  if (status.fill === "red") return status;
  if (!working) return { fill: problem ? "red" : "yellow", shape: "ring", text };
  return { ...status, text: status.text ? `${status.text}; ${text}` : text };
}
