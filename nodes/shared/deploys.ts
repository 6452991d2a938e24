import { EventEmitter } from "node:events";
import type { Node, NodeAPI } from "node-red";

/** The ids of the nodes that a deploy touched. */
export type Changes = Record<"added" | "changed" | "removed" | "rewired", string[]>;

/** Says when the flows have started. There are no `changes` when they were loaded rather than deployed. */
export const deploys = new EventEmitter<{ started: [type: string, changes?: Changes] }>().setMaxListeners(0);

function relay({ type, diff }: { type: string; diff?: Changes }): void {
  deploys.emit("started", type, diff);
}

/** One listener of Node-RED's serves any number of nodes. */
export function followDeploys({ events }: NodeAPI): void {
  events.off("flows:started", relay).on("flows:started", relay);
}

/** Calls `listener` after each deploy that leaves some nodes running, for as long as `node` runs. */
export function afterPartialDeploys(node: Node, listener: (changes: Changes) => void): void {
  const started = (type: string, changes?: Changes): void => {
    if (type !== "full" && changes) listener(changes);
  };
  deploys.on("started", started);
  node.on("close", () => void deploys.off("started", started));
}

/** Whether the flows have a node, running or not. A node of a subflow has its instance's id before its own. */
export function isInFlows(RED: NodeAPI, id: string): boolean {
  let found = false;
  RED.nodes.eachNode((node) => {
    found ||= node.id === id || (node.type.startsWith("subflow:") && id.startsWith(`${node.id}-`));
  });
  return found;
}

/** Whether a deploy has touched a node or any that its messages reach. */
export function touchesDownstream(RED: NodeAPI, id: string, { added, changed, rewired }: Changes): boolean {
  const next = new Map<string, string[]>();
  RED.nodes.eachNode((node) => {
    const { wires = [], links = [] } = node as { wires?: string[][]; links?: string[] };
    next.set(node.id, [...wires.flat(), ...(node.type === "link out" ? links : [])]);
  });
  const reached = new Set([id]);
  for (const node of reached) for (const target of next.get(node) ?? []) reached.add(target);
  return [...added, ...changed, ...rewired].some((node) => reached.has(node));
}
