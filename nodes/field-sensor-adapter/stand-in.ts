import type { Node, NodeAPI, NodeMessage } from "node-red";
import { deploys } from "../shared/deploys.js";
import { MAX_WAITING_BYTES, waitingBytesOf } from "../shared/turns.js";

/** What this reads of Node-RED's send event. */
interface Sending {
  msg: NodeMessage;
  source: { node: Node };
  destination: { id: string };
  cloneMessage: boolean;
}

/**
 * Takes the messages for a node that a deploy is making anew, and hands them to its successor. Node-RED would drop them,
 * though their sender runs on. On the replay clock, those of a sender that was stopped are left out: it starts over.
 */
export function standInFor(RED: NodeAPI, { id }: Node, live: boolean): void {
  // node-red-node-test-helper has no hooks.
  if (!RED.hooks) return;
  const hook = `preRoute.${RED.util.generateId()}` as "preRoute";
  const held: { message: NodeMessage; sender: Node }[] = [];
  let [bytes, dropped] = [0, 0];

  RED.hooks.add(hook, ({ msg, source, destination, cloneMessage }: Sending) => {
    if (destination.id !== id) return undefined;
    if (bytes >= MAX_WAITING_BYTES) dropped++;
    else {
      bytes += waitingBytesOf(msg.payload);
      held.push({ message: cloneMessage ? RED.util.cloneMessage(msg) : msg, sender: source.node });
    }
    return false;
  });
  deploys.once("started", () => {
    RED.hooks.remove(hook);
    const successor = RED.nodes.getNode(id);
    for (const { message, sender } of held)
      if (live || RED.nodes.getNode(sender.id) === sender) successor?.receive(message);
    if (dropped > 0) successor?.warn(`${dropped} messages were dropped: too many came during the deploy`);
  });
}
