import { subscribe } from "../../lib/engine/clones.js";
import { roomToWrite } from "../../lib/formats/backlog.js";
import { formatDuration } from "../../lib/model/units.js";
import { afterPartialDeploys, touchesDownstream } from "../shared/deploys.js";
import { engineOf } from "../field-index/lookup.js";
import type { Start } from "../shared/runtime.js";
import { waiting, windowStatus } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = (context) => {
  const { RED, node, status, fail } = context;
  const { share, ...settings } = context.settings;
  const engine = engineOf(context);
  const { query, stop } = subscribe(
    engine,
    settings,
    {
      tile: (tile) =>
        node.send({ topic: node.name || tile.header.sensorType, payload: tile, parts: { ...tile.parts } }),
      done({ readings }, milliseconds) {
        status(windowStatus(query, readings, milliseconds));
        return engine.settings.clock === "replay" ? roomToWrite() : undefined;
      },
      fail,
    },
    share,
  );
  status(waiting(`waiting: a map every ${formatDuration(query.slide)}`));
  // A map or a union that was deployed alone has lost its picture.
  afterPartialDeploys(node, (changes) => touchesDownstream(RED, node.id, changes) && engine.repeat(query));
  return {
    input(message) {
      // The index closes the windows itself, so the adapter's progress messages ask for nothing more.
      if (message.progress !== true) engine.request(query);
    },
    close: stop,
  };
};
