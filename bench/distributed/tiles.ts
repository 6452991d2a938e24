// The same frames on local threads and on workers.
import { Connection } from "../../lib/distribute/connection.js";
import { RemoteExecutor } from "../../lib/distribute/remote-executor.js";
import { Engine } from "../../lib/engine/engine.js";
import type { Executor } from "../../lib/execute/jobs.js";
import { ThreadPool } from "../../lib/execute/thread-pool.js";
import { parseSettings } from "../../lib/settings/declare.js";
import { engineSettings } from "../../lib/settings/engine.js";
import { querySettings } from "../../lib/settings/query.js";
import { WINDOW_TICKS } from "../slide.js";
import { median, printTable, times } from "../measure.js";
import { READINGS, workload } from "../workloads.js";
import { ownCpu, redisFigure, rounded, startWorker } from "./servers.js";

const ROUNDS = 3;
const FRAMES = {
  "IDW, k = 12": {},
  "Kriging, k = 32": { method: "kriging", k: 32, variogram: "exponential,20,100,1" },
};

/** CPU seconds for a 512 × 512 frame of `readings` readings. */
export interface TileCosts {
  readings: number;
  ordering: number;
  kriging: number;
}

interface Timing {
  milliseconds: number;
  /** That of this process alone. */
  cpu: number;
}

const rows = workload("city");
const column = (offset: number, scale = 1): Float64Array =>
  Float64Array.from({ length: READINGS }, (_, i) => rows[4 * i + offset] * scale);
const batch = {
  count: READINGS,
  geographic: false,
  x: column(0),
  y: column(1),
  time: column(2, 1000),
  value: column(3),
};
let frames = 0;

/** The median for each kind of frame. */
async function timings(executor: Executor): Promise<Timing[]> {
  const engine = new Engine(parseSettings(engineSettings, { extent: "0,0,512,512", clock: "replay" }), { executor });
  engine.insert([batch]);
  const all: Timing[] = [];
  for (const query of Object.values(FRAMES)) {
    const settings = parseSettings(querySettings, { ...query, window: `${WINDOW_TICKS}s`, dots: 0 });
    const rounds: Timing[] = [];
    // The light frame is warmed up for longer, and warms the search for the heavy one.
    for (let round = all.length === 0 ? -5 : 0; round < ROUNDS; round++) {
      const [began, cpu] = [performance.now(), ownCpu()];
      // No two frames are alike, or Redis might still have the result.
      await engine.evaluate(settings, 1000 * WINDOW_TICKS + frames++);
      if (round >= 0) rounds.push({ milliseconds: performance.now() - began, cpu: ownCpu() - cpu });
    }
    all.push({ milliseconds: median(rounds.map((r) => r.milliseconds)), cpu: median(rounds.map((r) => r.cpu)) });
  }
  await engine.close();
  return all;
}

export async function measureTiles(redis: URL): Promise<TileCosts> {
  const connection = await Connection.reach(redis);
  const remote = (): Promise<Timing[]> => timings(new RemoteExecutor(connection, { threads: 1, patience: 10_000 }));
  const local = await timings(new ThreadPool(1));
  const workers = [await startWorker(redis)];
  const [before, sent] = [frames, await redisFigure(connection.redis, "total_net_input_bytes")];
  const one = await remote();
  const bytes = ((await redisFigure(connection.redis, "total_net_input_bytes")) - sent) / (frames - before);
  workers.push(await startWorker(redis));
  const two = await remote();
  for (const worker of workers) worker.kill();
  await connection.redis.flushdb();
  connection.close();
  printTable(
    [
      "512 × 512 cells from 262,144 readings, ms",
      "One local thread",
      "One worker",
      "Overhead",
      "Two workers",
      "Two against one",
      "CPU of the index, with workers",
    ],
    Object.keys(FRAMES).map((name, i) => [
      name,
      ...[local[i], one[i]].map(({ milliseconds }) => rounded(milliseconds)),
      rounded(Math.round(one[i].milliseconds - local[i].milliseconds)),
      rounded(two[i].milliseconds),
      times(one[i].milliseconds / two[i].milliseconds),
      rounded(1000 * two[i].cpu),
    ]),
  );
  console.log(`Each worker has one thread. A frame's orders and results are ${rounded(bytes / 1e6)} MB on average.\n`);
  return { readings: READINGS, ordering: two[1].cpu, kriging: local[1].cpu };
}
