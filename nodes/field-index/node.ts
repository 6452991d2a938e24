import type { Start } from "../shared/runtime.js";
import type { definition } from "./definition.js";
import { running } from "./lookup.js";
import { linkToRedis } from "./redis.js";
import { Shelf } from "./shelf.js";

export const start: Start<typeof definition> = ({ RED, node, settings: { redis, ...settings } }) => {
  const shelf = Shelf.for(RED);
  const index = shelf.get(node.id);
  const finishing = new Set<Promise<void>>();
  index.warn = (text) => node.warn(text);
  // The one place where a flow's engine is made, or taken over from before the deploy.
  const link = redis && linkToRedis(node, redis, index, settings);
  running.set(node, { index, engine: link?.engine ?? index.open(settings), link, finishing });
  return {
    async close(removed) {
      await Promise.all(finishing);
      link?.close();
      await (removed ? shelf.remove(node.id) : index.suspend());
    },
  };
};
