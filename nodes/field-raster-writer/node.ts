import { resolve } from "node:path";
import { Backlog } from "../../lib/formats/backlog.js";
import { type RasterFile, RasterWriter } from "../../lib/formats/writer.js";
import { InputError } from "../../lib/model/errors.js";
import { asRaster, type Raster } from "../../lib/model/frame.js";
import { formatTime } from "../../lib/model/units.js";
import type { Message, Start } from "../shared/runtime.js";
import { counted, waiting } from "../shared/status.js";
import type { definition } from "./definition.js";

export const start: Start<typeof definition> = ({ RED, settings, status }) => {
  // A relative folder starts where the core file nodes' paths do.
  const { fileWorkingDirectory = "" } = RED.settings as { fileWorkingDirectory?: string };
  const writer = new RasterWriter({ ...settings, out: settings.out && resolve(fileWorkingDirectory, settings.out) });
  const backlog = new Backlog();
  const checkName = nameChecker();

  function messagesOf(files: RasterFile[]): Message[] {
    if (settings.format === "worldmap") {
      return (JSON.parse(files[0].bytes.toString()) as object[]).map((payload) => ({ payload }));
    }
    const id = RED.util.generateId();
    return files.map(({ name, bytes, mediaType, path }, index) => ({
      payload: bytes,
      filename: path ?? name,
      headers: { "content-type": mediaType, "content-disposition": `inline; filename="${name}"` },
      ...(files.length > 1 && { parts: { id, index, count: files.length, type: "array" } }),
    }));
  }

  function report(files: RasterFile[]): void {
    const kilobytes = Math.ceil(files.reduce((sum, { bytes }) => sum + bytes.length, 0) / 1000);
    const { lost } = backlog;
    const facts = [files.length > 1 ? `${files.length} files` : files[0].name, `${counted(kilobytes)} kB`];
    if (backlog.waiting > 0) facts.push(`${backlog.waiting} waiting`);
    if (lost > 0) facts.push(`${lost} skipped`);
    status({ fill: lost > 0 ? "yellow" : "green", shape: "dot", text: facts.join(", ") });
  }

  status(waiting("waiting for a map"));
  return {
    input(message, send) {
      const raster = asRaster(message.payload);
      const topic = String(message.topic ?? "");
      return backlog.add(raster, topic, async () => {
        const files = await writer.write(raster, topic);
        report(files);
        for (const part of messagesOf(files)) send({ ...message, time: raster.end, ...part });
        checkName(files[0].path, raster);
      });
    },
    close: () => backlog.close(),
  };
};

/** Throws when two queries that feed one writer have written the same file, since one of their maps is then lost. */
function nameChecker(): (path: string | undefined, raster: Raster) => void {
  let last: { path?: string; end: number; query: string } | undefined;
  return (path, raster) => {
    const { end, start } = raster;
    const frame = raster.kind === "movie" ? raster.frames[0] : raster;
    const before = last;
    last = {
      path,
      end,
      query: JSON.stringify([start, frame.time, frame.grid, frame.sensorType, frame.settings.method]),
    };
    if (!path || before?.path !== path || before.end !== end || before.query === last.query) return;
    throw new InputError(
      `two queries wrote ${path} for ${formatTime(end)}: name their interpolators, and keep {topic} in the file name`,
    );
  };
}
