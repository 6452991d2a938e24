import { join } from "node:path";
import { Piscina } from "piscina";
import { InputError } from "../model/errors.js";
import { bufferOf, framesOf } from "../model/frame.js";
import { MINUTE } from "../model/units.js";
import { rangeOf } from "../raster/range.js";
import type { FeatureOrder } from "./features.js";
import { bandOf, type Encoder } from "./format.js";

let thread: Piscina | undefined;

/** A rough field has contours of a million points, so they are traced on a thread, which ends when it is idle. */
export function traced(shape: FeatureOrder["shape"]): Encoder {
  return async (raster, settings) => {
    const [frame] = framesOf(raster);
    const { grid, time, sensorType } = frame;
    const range = rangeOf([frame], settings, settings.band);
    const order: FeatureOrder = { shape, grid, time, sensorType, cells: bandOf(frame, settings.band), settings, range };
    thread ??= new Piscina({
      filename: join(__dirname, "features.js"),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: 2 * MINUTE,
    });
    const result = (await thread.run(order, { name: "featureCollection" })) as Uint8Array | string;
    if (typeof result === "string") throw new InputError(result);
    return bufferOf(result);
  };
}
