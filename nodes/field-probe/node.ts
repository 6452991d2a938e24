import type { PinnedWindow } from "../../lib/engine/window.js";
import { InputError } from "../../lib/model/errors.js";
import { framesOf, type Raster } from "../../lib/model/frame.js";
import { type Grid, sameGrid } from "../../lib/model/grid.js";
import { Inflow, isRasterLike } from "../../lib/query/inflow.js";
import { loadPoints, type Places, readPlaces } from "../../lib/query/places.js";
import { checkRows, type Estimates, Prober, probesOf, routesOf, sampleFrame } from "../../lib/query/probe.js";
import { engineOf } from "../field-index/lookup.js";
import type { Message, Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = (context) => {
  const { node, config, settings, status, fail } = context;
  const points = settings.points && loadPoints(settings.points);
  const engine = config.index ? engineOf(context) : undefined;
  const prober = engine && new Prober(engine, settings);
  const inflow = new Inflow();
  let own: { grid: Grid; places: Promise<Places> } | undefined;

  function placesOf(given: unknown, grid: Grid): Promise<Places> {
    if (given !== undefined) return readPlaces(given, grid, settings);
    if (!points) throw new InputError("there are no points: set them in the node, or send them in msg.points");
    if (!own || !sameGrid(own.grid, grid)) own = { grid, places: readPlaces(points, grid, settings) };
    return own.places;
  }

  async function report(places: Places, frames: Estimates[]): Promise<Message> {
    const payload = await probesOf(places, frames);
    const known = payload.reduce((count, { value }) => count + +(value !== null), 0);
    const text =
      payload.length === 1 && known ? payload[0].value?.toPrecision(4) : `${known} of ${payload.length} with data`;
    status({ fill: known === payload.length ? "green" : "yellow", shape: "dot", text });
    return {
      payload,
      time: frames[frames.length - 1].time,
      ...(places.sites.length === 1 && { value: payload[payload.length - 1].value }),
      ...(places.routes.length > 0 && { routes: routesOf(places, frames) }),
    };
  }

  async function fromReadings(given: unknown, window: PinnedWindow): Promise<Message> {
    const places = await placesOf(given, (prober as Prober).grid);
    checkRows(places, window.parts.length);
    return report(places, await (prober as Prober).estimate(window, places));
  }

  async function fromRaster(given: unknown, raster: Raster): Promise<Message> {
    const frames = framesOf(raster);
    const places = await placesOf(given, frames[0].grid);
    checkRows(places, frames.length);
    return report(
      places,
      frames.map((frame) => sampleFrame(frame, places, settings.sampling)),
    );
  }

  // It watches even without points of its own, since the index keeps only the readings that some window needs.
  const query = engine?.watch(settings, {
    async run(window) {
      if (points) node.send({ topic: node.name || window.sensorType, ...(await fromReadings(undefined, window)) });
    },
    fail,
  });
  status(waiting(points ? "waiting" : "waiting for points"));
  if (engine && points) placesOf(undefined, engine.grid).catch(fail);

  return {
    async input(message, send) {
      const { payload, topic, progress } = message;
      const reply = (answer: Message): void => send(Object.assign(message, answer));
      if (progress === true) return;
      if (isRasterLike(payload)) {
        return inflow.add(payload, String(topic ?? ""), (raster) => fromRaster(message.points, raster).then(reply));
      }
      if (!engine) throw new InputError("msg.payload is not a frame, a movie or a GeoTIFF, and no index is set");
      const given = message.points ?? (holdsPoints(payload) ? payload : undefined);
      reply(await engine.withWindow(settings, undefined, (window) => fromReadings(given, window)));
    },
    close() {
      if (query) engine?.unwatch(query);
      return inflow.close();
    },
  };
};

/** An inject node's timestamp or word, and the empty query of an HTTP request, ask for the node's own points. */
function holdsPoints(payload: unknown): boolean {
  if (typeof payload === "string") return /[\n{[]/.test(payload);
  if (Array.isArray(payload) || Buffer.isBuffer(payload)) return true;
  return typeof payload === "object" && payload !== null && Object.keys(payload).length > 0;
}
