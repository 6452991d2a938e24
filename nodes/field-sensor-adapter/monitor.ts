import type { NodeStatus } from "node-red";
import type { LogHealth } from "../../lib/engine/durable-index.js";
import type { Health } from "../../lib/engine/health.js";
import { formatBytes, SECOND } from "../../lib/model/units.js";
import type { RunningIndex } from "../field-index/lookup.js";
import { counted } from "../shared/status.js";
import type { Counts, Report } from "./report.js";

export const HEALTH_INTERVAL = 5 * SECOND;

export interface AdapterHealth extends Health, Counts {
  readingsPerSecond: number;
  log?: LogHealth;
}

/** Puts an adapter's counts and its index's health together, for the status and for monitoring. */
export class Monitor {
  private latest?: AdapterHealth;
  private measuredAt = performance.now();

  constructor(
    private readonly report: Report,
    private readonly running: RunningIndex,
  ) {}

  measure(): AdapterHealth {
    const [counts, now] = [this.report.counts(), performance.now()];
    const more = Math.max(0, counts.accepted - (this.latest?.accepted ?? 0));
    const readingsPerSecond = Number(((more * SECOND) / (now - this.measuredAt)).toPrecision(3));
    this.measuredAt = now;
    this.latest = { readingsPerSecond, ...counts, ...this.running.engine.health, log: this.running.index.logHealth };
    return { ...this.latest };
  }

  readonly status = (): NodeStatus => {
    const status = this.report.status();
    const { readingsPerSecond = 0, held = 0, waiting = 0, memory = 0, restoring } = this.latest ?? {};
    const problem = this.running.index.logHealth?.problem;
    const text = [
      problem,
      restoring && "restoring",
      status.text,
      held > 0 && `${counted(readingsPerSecond)}/s, ${counted(held)} held in ${formatBytes(memory)}`,
      waiting > 0 && `${counted(waiting)} waiting`,
    ];
    return { ...status, ...(problem && { fill: "red" }), text: text.filter(Boolean).join("; ") };
  };

  clear(): void {
    this.report.clear();
    this.latest = undefined;
    this.measuredAt = performance.now();
  }
}
