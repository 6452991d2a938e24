import type { NodeStatus } from "node-red";
import { z } from "zod";
import { messageOf } from "../../lib/model/errors.js";
import { asRaster } from "../../lib/model/frame.js";
import { formatTime } from "../../lib/model/units.js";
import type { Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import { joinDashboard } from "./dashboard.js";
import type { definition } from "./definition.js";
import { type Click, replyEvent, type Request } from "./protocol.js";
import { Publisher } from "./publisher.js";
import { Timeline } from "./timeline.js";

const fromBrowser: z.ZodType<Request | Click> = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("view"),
    token: z.number(),
    band: z.string(),
    time: z.number().optional(),
    held: z.array(z.number()).max(1000),
  }),
  z.object({
    kind: z.literal("click"),
    place: z.object({
      x: z.number(),
      y: z.number(),
      lon: z.number().optional(),
      lat: z.number().optional(),
      value: z.number().nullable(),
      band: z.string(),
      time: z.number(),
      sensor: z.object({ id: z.string(), value: z.number() }).optional(),
    }),
  }),
]);

function statusOf({ entries, movie }: Timeline): NodeStatus {
  const frame = entries.at(-1)?.frame;
  if (!frame) return waiting("waiting for a frame");
  const time = formatTime(frame.time);
  if (movie) return { fill: "green", shape: "dot", text: `${entries.length} frames to ${time}` };
  if (frame.readings === 0) return { fill: "yellow", shape: "ring", text: `no readings at ${time}` };
  return { fill: "green", shape: "dot", text: `${frame.grid.columns} × ${frame.grid.rows} at ${time}` };
}

export const start: Start<typeof definition> = (context) => {
  const { node, settings, status, fail, keep } = context;
  // A deploy does not blank the map until its next frame.
  const timeline = keep(() => new Timeline());
  const publisher = new Publisher(timeline, settings);

  joinDashboard(context, {
    input(message) {
      try {
        if (message.reset) publisher.clear();
        else publisher.add(asRaster(message.payload));
        status(() => statusOf(timeline));
      } catch (error) {
        status({ fill: "red", shape: "ring", text: messageOf(error) });
        throw error;
      }
    },
    async receive(sent, socket, client) {
      const { data } = fromBrowser.safeParse(sent);
      if (data?.kind === "click")
        node.send({ topic: "click", payload: data.place, ...(!!client && { _client: client }) });
      if (data?.kind !== "view") return;
      // A browser asks again only once it has a reply, so even a frame that cannot be packed gets one.
      const reply = await publisher.answer(data).catch(fail);
      socket.emit(replyEvent(node.id), reply ?? { token: data.token });
    },
  });
  status(statusOf(timeline));
  return {};
};
