import { listOf } from "../../lib/expression/tree.js";
import { InputError } from "../../lib/model/errors.js";
import { type Frame, framesOf, type Raster } from "../../lib/model/frame.js";
import { formatTime } from "../../lib/model/units.js";
import { algebraOrder, lacksPrevious, resultFrame } from "../../lib/query/algebra.js";
import { fieldName, parseFormula } from "../../lib/query/formula.js";
import { Inflow } from "../../lib/query/inflow.js";
import { Matcher } from "../../lib/query/matcher.js";
import { aside } from "../../lib/query/side-thread.js";
import type { Message, Send, Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import { checkRoomFor } from "../shared/topics.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = ({ node, settings, status, fail }) => {
  const formula = parseFormula(settings.expression, settings.grid);
  const { fields } = formula;
  /** `value` alone stands for whatever comes, and then each topic is a stream of its own. */
  const anyField = fields.join() === "value";
  const matchers = new Map<string, Matcher<Message>>();
  const inflow = new Inflow();

  function matcherFor(stream: string): Matcher<Message> {
    checkRoomFor(stream, matchers);
    const overflow = ({ end }: Raster, lacking: number): void =>
      fail(
        new InputError(
          `no frame of ${fields[lacking]} came for ${formatTime(end)}: do the slides or the tolerance differ?`,
        ),
      );
    const matcher = matchers.get(stream) ?? new Matcher<Message>(fields.length, settings.tolerance, overflow);
    matchers.set(stream, matcher);
    return matcher;
  }

  async function take(raster: Raster, message: Message, send: Send): Promise<void> {
    const names = [message.topic, framesOf(raster)[0].sensorType]
      .filter(Boolean)
      .map((name) => fieldName(String(name)));
    const field = anyField ? 0 : fields.indexOf(names.find((name) => fields.includes(name)) ?? "");
    if (field < 0) {
      const came = names.length > 0 ? `got the field "${names[0]}"` : "got a field without a topic";
      throw new InputError(`${came}, but the expression names ${listOf(fields, "and")}`);
    }
    const matcher = matcherFor(anyField ? (names[0] ?? "") : "");
    const matches = matcher.add(field, raster, message);
    if (matches.length === 0 && matcher.lacking >= 0) status(waiting(`waiting for ${fields[matcher.lacking]}`));

    for (const { raster: lead, tag, moments: rows } of matches) {
      if (lead.kind === "frame" && lacksPrevious(formula, rows[0])) {
        status(waiting("waiting for a second frame"));
        continue;
      }
      const topic = settings.result ?? ((anyField && names[0]) || node.name || "result");
      const frames: Frame[] = [];
      for (const moments of rows) {
        const order = algebraOrder(formula, moments, settings);
        frames.push(resultFrame(moments, order, await aside("combine", order), { ...settings, result: topic }));
      }
      send({ ...tag, topic, payload: lead.kind === "movie" ? { ...lead, frames } : frames[0] });
      const unmatched = matcher.unmatched > 0 ? `, ${matcher.unmatched} unmatched` : "";
      status({ fill: "green", shape: "dot", text: formatTime(lead.end) + unmatched });
    }
  }

  status(waiting(`waiting for ${anyField ? "a map" : listOf(fields, "and")}`));
  return {
    input(message, send) {
      if (message.reset) return matchers.clear();
      return inflow.add(message.payload, String(message.topic ?? ""), (raster) => take(raster, message, send));
    },
    close: () => inflow.close(),
  };
};
