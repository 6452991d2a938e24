import { causeOf, Connection } from "../distribute/connection.js";
import { ParcelThreads } from "../distribute/parcel-threads.js";
import { startTileWorker } from "../distribute/tile-worker.js";
import { parseSettings } from "../settings/declare.js";
import { engineSettings } from "../settings/engine.js";
import type { CommandDefinition } from "./command.js";
import { log, logProblems, requiredRedis, stopSignal, withPassword } from "./service.js";

const settings = { redis: requiredRedis, threads: { ...engineSettings.threads, advanced: undefined } };

export const command: CommandDefinition = {
  summary: "Compute tiles for indexes and commands on other machines, until stopped.",
  settings,
  examples: ["worker --redis redis://127.0.0.1:6379"],
  async run(flags) {
    const given = parseSettings(settings, flags);
    const connection = await Connection.reach(withPassword(given.redis));
    const pool = new ParcelThreads(given.threads);
    const worker = await startTileWorker(connection, pool);
    let tiles = 0;
    worker.on("completed", () => tiles++);
    worker.on("failed", (_, error) => log(`A tile failed: ${causeOf(error)}`));
    worker.on("stalled", () => log("A tile lost its worker and is queued again"));
    // BullMQ repeats what the connection has reported, each time it tries.
    worker.on("error", (error) => connection.ready && !("syscall" in error) && log(causeOf(error)));
    logProblems(connection, "Redis is back");
    const stopped = stopSignal();
    await worker.waitUntilReady();
    log(`Waiting for tiles from ${connection.address}, with ${pool.threads} thread${pool.threads > 1 ? "s" : ""}`);

    await stopped;
    // It finishes the tiles in hand, if there is a Redis to take them.
    if (connection.ready) await worker.close();
    log(`Stopped after ${tiles} tiles`);
    process.exit();
  },
};
