// The memory of a process while windows slide.
import { execFileSync } from "node:child_process";
import { parseSettings } from "../lib/settings/declare.js";
import { querySettings } from "../lib/settings/query.js";
import { printTable } from "./measure.js";
import { batchOf, replayEngine, SLIDE_TICKS, watchRasters, WINDOW_TICKS } from "./slide.js";
import { READINGS, workload } from "./workloads.js";

const MB = 2 ** 20;

/** The resident memory after the first tenth of the slides and after all, and the index's share. */
async function slide(readings: number, cells: number, slides: number): Promise<number[]> {
  const rows = workload("city", readings);
  const batches = Array.from({ length: WINDOW_TICKS / SLIDE_TICKS }, (_, i) =>
    batchOf(rows, i * SLIDE_TICKS, (i + 1) * SLIDE_TICKS),
  );
  const resident = (): number => ((gc as () => void)(), process.memoryUsage.rss());
  const before = resident();
  const engine = replayEngine(512, 2, cells);
  const settings = parseSettings(querySettings, { window: `${WINDOW_TICKS}s`, slide: `${SLIDE_TICKS}s`, k: 4 });
  const query = watchRasters(engine, settings);
  let early = NaN;
  for (let i = 0; i < slides; i++) {
    const batch = batches[i % batches.length];
    engine.insert([batch]);
    (batch.time as Float64Array).forEach((time, at, all) => (all[at] = time + WINDOW_TICKS * 1000));
    await query.drained();
    if (i === Math.max(2 * batches.length, slides / 10)) early = resident() - before;
  }
  const result = [early, resident() - before, engine.index.bytes / engine.index.count, rows.length];
  await engine.close();
  return result;
}

async function main(): Promise<void> {
  const [readings, cells, slides] = process.argv.slice(2).map(Number);
  if (readings) return console.log(JSON.stringify(await slide(readings, cells, slides)));
  const jobs = [
    [READINGS, 512, 1000],
    [10 * READINGS, 512, 100],
    [READINGS, 4096, 20],
  ];
  // A process each, since memory that was freed stays resident.
  const results = jobs.map((job): number[] =>
    JSON.parse(execFileSync(process.execPath, ["--expose-gc", __filename, ...job.map(String)], { encoding: "utf8" })),
  );
  printTable(
    [
      "Readings in the window",
      "Cells across",
      "Slides",
      "Process grew, MB: early",
      "At the end",
      "Index, bytes a reading",
    ],
    results.map(([early, late, bytes], i) => [
      ...jobs[i].map((n) => n.toLocaleString("en")),
      Math.round(early / MB),
      Math.round(late / MB),
      bytes.toFixed(1),
    ]),
  );
  console.log(
    `Each further reading costs the process ${Math.round((results[1][1] - results[0][1]) / (9 * READINGS))} bytes.\n`,
  );
}

void main();
