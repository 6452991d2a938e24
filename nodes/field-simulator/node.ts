import type { NodeStatus } from "node-red";
import { Feed } from "../../lib/simulate/feed.js";
import { Simulator } from "../../lib/simulate/simulator.js";
import type { Start } from "../shared/runtime.js";
import { counted } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = ({ node, settings, status, fail }) => {
  const { topic, batch, sensors } = settings;
  const stop = new AbortController();
  const feed = new Feed(new Simulator(settings, Date.now()), {
    batch,
    until: Infinity,
    now: Date.now,
    signal: stop.signal,
  });

  const progress = (): NodeStatus => {
    const [all, sent, skipped] = [sensors, feed.sent, feed.skipped].map(counted);
    const text = `${all} simulated, ${sent} readings`;
    return feed.skipped > 0
      ? { fill: "yellow", shape: "dot", text: `${text}, ${skipped} skipped to keep up` }
      : { fill: "green", shape: "dot", text };
  };
  const run = async (): Promise<void> => {
    for await (const payloads of feed) {
      for (const payload of payloads) node.send({ topic, payload });
      status(progress);
    }
  };

  status(progress);
  run().catch(fail);
  return { close: () => stop.abort() };
};
