import type { Node, NodeStatus } from "node-red";
import type { ContinuousQuery } from "../../lib/engine/continuous-query.js";
import { formatDuration } from "../../lib/model/units.js";

const STATUS_INTERVAL = 500;

export const counted = (count: number): string => count.toLocaleString("en");

/** The status of a node that has had nothing to do yet. */
export const waiting = (text: string): NodeStatus => ({ fill: "grey", shape: "ring", text });

const skippedBefore = new WeakMap<ContinuousQuery, number>();

/** The status after a query's window. It is yellow if that was empty, or if windows were skipped since the last. */
export function windowStatus(query: ContinuousQuery, readings: number, milliseconds: number): NodeStatus {
  const { window, skipped } = query;
  const keepsUp = skipped === (skippedBefore.get(query) ?? 0);
  skippedBefore.set(query, skipped);
  const facts = [`${counted(readings)} readings in ${formatDuration(window)}`, `${Math.round(milliseconds)} ms`];
  if (skipped > 0) facts.push(`${skipped} skipped`);
  return { fill: readings > 0 && keepsUp ? "green" : "yellow", shape: "dot", text: facts.join(", ") };
}

/** The line under a node. */
export class StatusLine {
  private last: NodeStatus | (() => NodeStatus) = {};
  private amended = (status: NodeStatus): NodeStatus => status;
  private due = false;
  private stopped = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly node: Node) {}

  /** Shows a status, at most twice a second. A function is called only when its turn comes. */
  readonly show = (status: NodeStatus | (() => NodeStatus)): void => {
    this.last = status;
    this.due = true;
    if (!this.timer && !this.stopped) this.flush();
  };

  /** Has each status pass through `amend` from now on, and shows the last one again. */
  readonly amend = (amend: (status: NodeStatus) => NodeStatus): void => {
    this.amended = amend;
    this.show(this.last);
  };

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private flush(): void {
    const { due, last } = this;
    this.due = false;
    this.timer = due ? setTimeout(() => this.flush(), STATUS_INTERVAL).unref() : undefined;
    if (due) this.node.status(this.amended(typeof last === "function" ? last() : last));
  }
}
