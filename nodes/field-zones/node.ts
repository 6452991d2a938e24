import { loadShape } from "../../lib/geo/shape-file.js";
import { framesOf, type Raster } from "../../lib/model/frame.js";
import { DAY, SECOND } from "../../lib/model/units.js";
import { AlarmBoard, type AlarmEvent, type AlarmRules } from "../../lib/query/alarms.js";
import { Inflow } from "../../lib/query/inflow.js";
import { Zones, type ZoneStatistics } from "../../lib/query/zones.js";
import type { Message, Send, Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import { checkRoomFor } from "../shared/topics.js";
import type { definition } from "./definition.js";

/** A live stream has stopped when this many of its frames, and some seconds, have failed to come. */
const MISSED_FRAMES = 3;
const GRACE = 5 * SECOND;

type Saved = [topic: string, ReturnType<AlarmBoard["save"]>][];

export const start: Start<typeof definition> = ({ node, settings, status, keep }) => {
  const { threshold } = settings;
  const zones = new Zones(settings.zones ? loadShape(settings.zones) : undefined, settings);
  const inflow = new Inflow();
  // A raised alarm must be cleared after a deploy too, and after a restart if the context is on disk.
  const saved = keep(() => new Map(node.context().get("alarms") as Saved | undefined));
  const streams = new Map<string, { board: AlarmBoard; silence?: NodeJS.Timeout }>();

  function alarms(topic: string, frames: ZoneStatistics[][], refresh?: number): AlarmEvent[] {
    checkRoomFor(topic, streams);
    const { board, silence } = streams.get(topic) ?? {
      board: new AlarmBoard(zones.names, settings as AlarmRules, saved.get(topic)),
    };
    const starve = (): void => {
      node.send([null, messagesOf(topic, board.starve(Date.now())), null]);
      status({ fill: "yellow", shape: "ring", text: "no data: frames have stopped" });
    };
    clearTimeout(silence);
    const patience = refresh && Math.min(MISSED_FRAMES * refresh + GRACE, 24 * DAY);
    streams.set(topic, { board, silence: patience ? setTimeout(starve, patience).unref() : undefined });
    const events = board.update(frames);
    node.context().set("alarms", [...saved.set(topic, board.save())]);
    return events;
  }

  async function examine(raster: Raster, message: Message, send: Send): Promise<void> {
    const frames = framesOf(raster);
    const last = frames[frames.length - 1];
    const topic = String(message.topic ?? last.sensorType ?? "");
    const rows: ZoneStatistics[][] = [];
    for (const frame of frames) rows.push(await zones.statistics(frame));
    // A deploy may change the wires and leave the node running.
    const wantsRegions = (node as { wires?: string[][] }).wires?.[2]?.length;
    const regions = threshold !== undefined && wantsRegions ? await zones.regions(last, threshold) : undefined;
    const events = threshold === undefined ? [] : alarms(topic, rows, last.refresh);

    const board = streams.get(topic)?.board;
    const latest = rows[rows.length - 1].map((row) => Object.assign(row, board && { state: board.stateOf(row.zone) }));
    const raised = latest.filter(({ state }) => state === "alarm").length;
    const blind = latest.filter(({ state, cells }) => (state ? state === "no-data" : cells === 0)).length;
    const facts = [raised && `${raised} in alarm`, blind && `${blind} without data`].filter(Boolean).join(", ");
    const calm = `${latest.length} ${latest.length === 1 ? "zone" : "zones"}${board ? " clear" : ""}`;
    status({ fill: raised ? "red" : blind ? "yellow" : "green", shape: "dot", text: facts || calm });
    const { time } = last;
    send([
      { ...message, payload: rows.flat(), time },
      messagesOf(topic, events),
      regions ? { ...message, payload: regions, time } : null,
    ]);
  }

  function forget(): void {
    for (const { silence } of streams.values()) clearTimeout(silence);
    streams.clear();
  }

  status(waiting("waiting for a map"));
  return {
    input(message, send) {
      if (!message.reset) {
        return inflow.add(message.payload, String(message.topic ?? ""), (raster) => examine(raster, message, send));
      }
      forget();
      saved.clear();
      node.context().set("alarms", undefined);
      status(waiting("waiting for a map"));
    },
    close: () => inflow.close().then(forget),
  };
};

function messagesOf(field: string, events: AlarmEvent[]): Message[] {
  return events.map((event) => ({ topic: event.zone, field, payload: event }));
}
