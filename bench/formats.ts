// Each format's encoding time and size, for a 512 × 512 map of simulated readings.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { SpatialField } from "../lib/query/spatial-field.js";
import { writeRaster, type WriterOptions } from "../lib/formats/writer.js";
import type { Raster } from "../lib/model/frame.js";
import { MINUTE } from "../lib/model/units.js";
import { FORMAT_NAMES } from "../lib/settings/writer.js";
import { createSimulator } from "../lib/simulate/simulator.js";
import { median, printTable } from "./measure.js";

const END = Date.parse("2024-05-01T12:00:00Z");
const REGION = { extent: "430000,4100000,510000,4180000" };
const FRAMES = 8;

async function measure(
  what: string,
  raster: Raster,
  options: WriterOptions,
  runs: number,
): Promise<(string | number)[]> {
  const [{ bytes }] = await writeRaster(raster, options);
  const [wall, cpu, held]: number[][] = [[], [], []];
  for (let run = 0; run < runs; run++) {
    const delay = monitorEventLoopDelay({ resolution: 1 });
    delay.enable();
    await sleep(3);
    const [began, used] = [performance.now(), process.cpuUsage()];
    await writeRaster(raster, options);
    const { user, system } = process.cpuUsage(used);
    wall.push(performance.now() - began);
    cpu.push((user + system) / 1000);
    await sleep(3);
    delay.disable();
    held.push(delay.max / 1e6);
  }
  const times = [wall, cpu, held].map((samples) => median(samples).toFixed(1));
  return [String(options.format), what, ...times, Math.round(bytes.length / 1000)];
}

async function main(): Promise<void> {
  const field = new SpatialField({ ...REGION, crs: "EPSG:32654", clock: "replay" });
  field.insert(createSimulator({ ...REGION, speed: 50 }, END - 2 * MINUTE).read(END));
  const frame = await field.raster({ window: "1min" }, END);
  const movie = await field.raster({ window: "2min", frames: FRAMES }, END);
  await field.close();

  const rows = [];
  for (const format of FORMAT_NAMES) rows.push(await measure("frame", frame, { format }, 9));
  rows.push(await measure("frame with legend", frame, { format: "png", legend: true }, 9));
  for (const format of ["webp", "gif", "geotiff"]) rows.push(await measure(`${FRAMES} frames`, movie, { format }, 3));
  printTable(["Format", "Of", "Time (ms)", "CPU (ms)", "Event loop held (ms)", "Size (kB)"], rows);
}

void main();
