import type { ContinuousQuery } from "../../lib/engine/continuous-query.js";
import { roomToWrite } from "../../lib/formats/backlog.js";
import { InputError } from "../../lib/model/errors.js";
import { formatDuration } from "../../lib/model/units.js";
import { planQuery } from "../../lib/query/plan.js";
import { answerer, loadRegions } from "../../lib/query/stream-query.js";
import { type Changes, deploys, touchesDownstream } from "../field-index/deploys.js";
import { engineOf } from "../field-index/lookup.js";
import { defineNode, type Message } from "../shared/runtime.js";
import { definition } from "./definition.js";

export const fieldQuery = defineNode(definition, (context) => {
  const { RED, node, settings, status, fail } = context;
  const engine = engineOf(context);
  const regions = loadRegions(settings.regions);
  let current: ContinuousQuery | undefined;

  /** A query that is at fault throws, and leaves the one before it running. */
  function replace(text: string | undefined): void {
    const next = text === undefined ? undefined : start(text);
    if (current) engine.unwatch(current);
    current = next;
    const waiting = next ? `waiting: a result every ${formatDuration(next.slide)}` : "waiting for a query";
    status({ fill: "grey", shape: "ring", text: waiting });
  }

  function start(text: string): ContinuousQuery {
    const plan = planQuery(text, regions);
    const answer = answerer(engine, plan);
    const query: ContinuousQuery = engine.watch(plan.settings, {
      async run(window) {
        const result = await answer(window);
        if (query !== current) return;
        const payload = "raster" in result ? result.raster : result.aggregates;
        node.send({ topic: plan.name ?? (node.name || window.sensorType), payload, time: window.end } as Message);
        const skipped = query.skipped > 0 ? `, ${query.skipped} skipped` : "";
        const text = `${window.readings.toLocaleString("en")} readings in ${formatDuration(query.window)}${skipped}`;
        status({ fill: window.readings > 0 && !skipped ? "green" : "yellow", shape: "dot", text });
        if (window.refresh === undefined) await roomToWrite();
      },
      fail,
    });
    return query;
  }

  replace(settings.query);
  const deployed = (type: string, changes?: Changes): void => {
    if (current && type !== "full" && changes && touchesDownstream(RED, node.id, changes)) engine.repeat(current);
  };
  deploys.on("started", deployed);
  return {
    input({ query, payload, reset, progress }) {
      const text = query ?? (typeof payload === "string" && /^\s*select\b/i.test(payload) ? payload : undefined);
      if (reset) replace(settings.query);
      else if (typeof text === "string") replace(text);
      else if (text !== undefined) throw new InputError("msg.query must be the text of a query");
      else if (current && progress !== true) engine.request(current);
    },
    close() {
      deploys.off("started", deployed);
      replace(undefined);
    },
  };
});
