import { join } from "node:path";
import { chain, sink } from "./flow.mjs";

/** Add these to the settings and the flow of `startNodeRed`, and ask with `vitalsOf`. */
export const vitalsSettings = { nodesDir: ["bridge", "vitals"].map((name) => join(import.meta.dirname, name)) };
export const vitalsNodes = chain({ id: "vitals", type: "vitals" }, sink("vitals-out"));

export async function vitalsOf(red, request = {}) {
  red.send("vitals", request);
  return (await red.messages("vitals-out").next()).payload;
}
