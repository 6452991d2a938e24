import type { NodeStatus } from "node-red";
import { Audit, type Report } from "../../lib/engine/quality/audit.js";
import { formatDuration } from "../../lib/model/units.js";
import { engineOf } from "../field-index/lookup.js";
import type { Start } from "../shared/runtime.js";
import { counted, waiting } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = (context) => {
  const { node, settings, status, fail } = context;
  const engine = engineOf(context);
  const newAudit = (): Audit => new Audit(engine.grid, settings, engine.executor);
  let audit = newAudit();
  const query = engine.watch(audit.windows, {
    async run(window) {
      const audited = await audit.add(window);
      const report = audited.report();
      status(statusOf(report));
      node.send([
        { topic: node.name || report.sensorType, payload: report },
        audited.newlyFlagged.map((suspect) => ({ topic: suspect.id, payload: { ...suspect } })),
      ]);
    },
    fail,
  });
  const idle = waiting(`waiting: a report every ${formatDuration(query.slide)}`);
  status(idle);
  return {
    input(message) {
      if (message.reset) {
        audit = newAudit();
        status(idle);
      } else if (message.progress !== true) engine.request(query);
    },
    close: () => engine.unwatch(query),
  };
};

function statusOf({ rmse, n, flagged }: Report): NodeStatus {
  if (n === 0) return { fill: "yellow", shape: "ring", text: "nothing to predict yet: it takes two sensors" };
  const suspects = flagged?.length ? `, ${flagged.length} flagged` : "";
  const text = `RMSE ${Number(rmse.toPrecision(3))} (n = ${counted(n)})${suspects}`;
  return { fill: suspects ? "yellow" : "green", shape: "dot", text };
}
