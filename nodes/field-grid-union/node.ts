import { InputError } from "../../lib/model/errors.js";
import { framesOf } from "../../lib/model/frame.js";
import { formatTime, MINUTE, SECOND } from "../../lib/model/units.js";
import { asTile, GridUnion } from "../../lib/raster/union.js";
import { afterPartialDeploys } from "../shared/deploys.js";
import type { Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import type { definition } from "./definition.js";

/** How long a window may go without a new tile. */
const PATIENCE = 2 * MINUTE;
/** For how long tiles may still come from a window that a deploy has cut short. */
const AFTER_DEPLOY = 5 * SECOND;

export const start: Start<typeof definition> = ({ node, status, fail }) => {
  let excusedUntil = -Infinity;
  // A window that a deploy cuts short is sent again whole, so its remains are no fault.
  afterPartialDeploys(node, () => (excusedUntil = performance.now() + AFTER_DEPLOY));
  const union = new GridUnion(({ end, received, count, touched }) => {
    if (touched < excusedUntil) return;
    const problem = `only ${received} of ${count} tiles came for the window that ends at ${formatTime(end)}`;
    fail(new InputError(`${problem}: is every share wired to this node?`));
  });
  const timer = setInterval(() => union.abandonBefore(performance.now() - PATIENCE), 10 * SECOND).unref();
  status(waiting("waiting for tiles"));
  return {
    input(message, send) {
      if (message.reset) return union.clear();
      const raster = union.add(asTile(message.payload), performance.now());
      if (!raster) return;
      const frames = framesOf(raster);
      const size = `${frames[0].grid.columns} × ${frames[0].grid.rows}${frames.length > 1 ? ` × ${frames.length} frames` : ""}`;
      status({ fill: "green", shape: "dot", text: `${size}, ${formatTime(raster.end)}` });
      delete message.parts;
      send(Object.assign(message, { payload: raster }));
    },
    close: () => clearInterval(timer),
  };
};
