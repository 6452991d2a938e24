import { subscribe } from "../../lib/engine/clones.js";
import { roomToWrite } from "../../lib/formats/backlog.js";
import { formatDuration } from "../../lib/model/units.js";
import { type Changes, deploys, touchesDownstream } from "../field-index/deploys.js";
import { engineOf } from "../field-index/lookup.js";
import { defineNode } from "../shared/runtime.js";
import { definition } from "./definition.js";

export const fieldInterpolator = defineNode(definition, (context) => {
  const { RED, node, status, fail } = context;
  const { share, ...settings } = context.settings;
  const engine = engineOf(context);
  let skippedBefore = 0;
  const { query, stop } = subscribe(
    engine,
    settings,
    {
      tile: (tile) =>
        node.send({ topic: node.name || tile.header.sensorType, payload: tile, parts: { ...tile.parts } }),
      done({ readings }, milliseconds) {
        const skipped = query.skipped > 0 ? `, ${query.skipped} skipped` : "";
        const text = `${readings.toLocaleString("en")} readings in ${formatDuration(query.window)}, ${Math.round(milliseconds)} ms${skipped}`;
        status({ fill: readings > 0 && query.skipped === skippedBefore ? "green" : "yellow", shape: "dot", text });
        skippedBefore = query.skipped;
        return engine.settings.clock === "replay" ? roomToWrite() : undefined;
      },
      fail,
    },
    share,
  );
  status({ fill: "grey", shape: "ring", text: `waiting: a map every ${formatDuration(query.slide)}` });
  // A map or a union that was deployed alone has lost its picture.
  const deployed = (type: string, changes?: Changes): void => {
    if (type !== "full" && changes && touchesDownstream(RED, node.id, changes)) engine.repeat(query);
  };
  deploys.on("started", deployed);
  return {
    input(message) {
      // The index closes the windows itself, so the adapter's progress messages ask for nothing more.
      if (message.progress !== true) engine.request(query);
    },
    close() {
      deploys.off("started", deployed);
      stop();
    },
  };
});
