// What users' settings, movies and larger jobs cost, against the plain frame.

import { parseSettings } from "../lib/settings/declare.js";
import { querySettings } from "../lib/settings/query.js";
import { median, printTable, times } from "./measure.js";
import { batchOf, PLAIN_QUERY, replayEngine, SLIDE_TICKS, timeSlide, watchRasters, WINDOW_TICKS } from "./slide.js";
import { LAYOUT_NAMES, READINGS, workload } from "./workloads.js";

const variants = {
  "Default settings": { repeats: "", dots: "" },
  "Centre in the middle": { centre: "middle" },
  "Power 3": { power: 3 },
  "Radius 16": { radius: 16 },
  "Radius 4": { radius: 4 },
};

/** The time of one slide of a 16-frame movie, from its readings going in to the movie coming out. */
async function timeMovieSlide(rows: Float64Array, k: number): Promise<number> {
  const engine = replayEngine(512, 1);
  const settings = parseSettings(querySettings, { ...PLAIN_QUERY, k, slide: `${SLIDE_TICKS}s`, frames: 16 });
  const query = watchRasters(engine, settings);
  const spans: number[] = [];
  for (let tick = 0; tick < 2.5 * WINDOW_TICKS; tick += SLIDE_TICKS) {
    const from = tick % WINDOW_TICKS;
    const batch = batchOf(rows, from, from + SLIDE_TICKS, tick - from);
    const began = performance.now();
    engine.insert([batch]);
    await query.drained();
    if (tick > WINDOW_TICKS) spans.push(performance.now() - began);
  }
  await engine.close();
  return median(spans);
}

async function main(): Promise<void> {
  const table = [];
  for (const layout of LAYOUT_NAMES) {
    const rows = workload(layout);
    for (const k of [4, 12]) {
      const time = async (query: object): Promise<number> =>
        (await timeSlide(rows, { query: { ...query, k }, threads: 1, runs: 7 })).ms;
      const plain = await time({});
      const row = [`${layout}, k = ${k}`, plain.toFixed(1)];
      for (const query of Object.values(variants)) row.push(times((await time(query)) / plain));
      table.push([...row, times((await timeMovieSlide(rows, k)) / plain)]);
    }
  }
  printTable(["Layout, 1 thread", "Plain, ms", ...Object.keys(variants), "A slide of a 16-frame movie"], table);

  const growth = [];
  for (const layout of LAYOUT_NAMES) {
    const time = async (count: number, cells: number, runs: number): Promise<number> =>
      (await timeSlide(workload(layout, count), { query: { k: 4 }, threads: 2, cells, runs })).ms;
    const plain = await time(READINGS, 512, 7);
    growth.push([
      layout,
      plain.toFixed(1),
      times((await time(10 * READINGS, 512, 3)) / plain),
      times((await time(READINGS, 4096, 1)) / plain),
    ]);
  }
  printTable(["Layout, k = 4, 2 threads", "Plain, ms", "10 × the readings", "64 × the cells (4,096 × 4,096)"], growth);
}

void main();
