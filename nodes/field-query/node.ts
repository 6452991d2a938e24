import type { ContinuousQuery } from "../../lib/engine/continuous-query.js";
import { roomToWrite } from "../../lib/formats/backlog.js";
import { InputError } from "../../lib/model/errors.js";
import { formatDuration } from "../../lib/model/units.js";
import { planQuery } from "../../lib/query/plan.js";
import { answerer, loadRegions } from "../../lib/query/stream-query.js";
import { afterPartialDeploys, touchesDownstream } from "../shared/deploys.js";
import { engineOf } from "../field-index/lookup.js";
import type { Message, Start } from "../shared/runtime.js";
import { waiting, windowStatus } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = (context) => {
  const { RED, node, settings, status, fail } = context;
  const engine = engineOf(context);
  const regions = loadRegions(settings.regions);
  let current: ContinuousQuery | undefined;

  /** A query that is at fault throws, and leaves the one before it running. */
  function replace(text: string | undefined): void {
    const next = text === undefined ? undefined : watch(text);
    if (current) engine.unwatch(current);
    current = next;
    status(waiting(next ? `waiting: a result every ${formatDuration(next.slide)}` : "waiting for a query"));
  }

  function watch(text: string): ContinuousQuery {
    const plan = planQuery(text, regions);
    const answer = answerer(engine, plan);
    const query: ContinuousQuery = engine.watch(plan.settings, {
      async run(window) {
        const began = performance.now();
        const result = await answer(window);
        if (query !== current) return;
        const payload = "raster" in result ? result.raster : result.aggregates;
        node.send({ topic: plan.name ?? (node.name || window.sensorType), payload, time: window.end } as Message);
        status(windowStatus(query, window.readings, performance.now() - began));
        if (window.refresh === undefined) await roomToWrite();
      },
      fail,
    });
    return query;
  }

  replace(settings.query);
  afterPartialDeploys(node, (changes) => current && touchesDownstream(RED, node.id, changes) && engine.repeat(current));
  return {
    input({ query, payload, reset, progress }) {
      const text = query ?? (typeof payload === "string" && /^\s*select\b/i.test(payload) ? payload : undefined);
      if (reset) replace(settings.query);
      else if (typeof text === "string") replace(text);
      else if (text !== undefined) throw new InputError("msg.query must be the text of a query");
      else if (current && progress !== true) engine.request(current);
    },
    close: () => replace(undefined),
  };
};
