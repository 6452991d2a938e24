// A frame, side by side with the peers. With a path as its argument, it also draws the result there as SVG.
import { writeFileSync } from "node:fs";
import { cellsOf, framesOf, type Raster } from "../lib/model/frame.js";
import { barChart, type BarPair } from "./chart.js";
import { printTable, times } from "./measure.js";
import { fastestPeer, NO_PEERS, type PeerResult } from "./peers.js";
import { timeSlide } from "./slide.js";
import { LAYOUT_NAMES, SEED, STATIONS, workload } from "./workloads.js";

function checkSameJob(raster: Raster, peer: PeerResult | undefined): void {
  const sum = cellsOf(framesOf(raster)[0].bands.value).reduce((total, value) => total + value, 0);
  if (peer && !(Math.abs(sum / peer.sum - 1) < 1e-7))
    throw new Error(`our cells add up to ${sum}, nanoflann's to ${peer.sum}`);
}

const versus = (ms: number, peer: PeerResult | undefined): string[] =>
  peer ? [ms.toFixed(1), `${peer.ms} ${peer.name}`, times(peer.ms / ms)] : [ms.toFixed(1), NO_PEERS, ""];

const HEADER = ["1 thread, ms", "Fastest peer", "Ratio", "2 threads, ms", "Fastest peer", "Ratio", "2 against 1"];
const ratios: number[] = [];
const bars: BarPair[] = [];

async function race(
  label: string,
  ours: Float64Array,
  theirs: Float64Array,
  k: number,
  query: object,
): Promise<string[]> {
  const results = [];
  for (const threads of [1, 2]) {
    const { ms, raster } = await timeSlide(ours, { query: { ...query, k }, threads });
    const peer = fastestPeer(theirs, k, threads);
    checkSameJob(raster, peer);
    if (peer) ratios.push(peer.ms / ms);
    if (peer && threads === 1) bars.push({ label, ours: ms, theirs: peer.ms, peer: peer.name });
    results.push({ ms, peer });
  }
  return [label, ...results.flatMap(({ ms, peer }) => versus(ms, peer)), times(results[0].ms / results[1].ms)];
}

async function main(): Promise<void> {
  console.log(`A 512 × 512 frame from 262,144 readings, seed ${SEED}\n`);
  const table = [];
  for (const layout of LAYOUT_NAMES) {
    const rows = workload(layout);
    for (const k of [4, 12]) table.push(await race(`${layout}, k = ${k}`, rows, rows, k, {}));
  }
  printTable(["Layout", ...HEADER], table);
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (ratios.length > 0) console.log(`Geometric mean of the ratios: ${times(mean)}\n`);

  console.log("Everyday size: default settings, ten reports a station; the peers get only each station's newest\n");
  const reports = workload("stations", 10 * STATIONS);
  const newest = new Map<number, Float64Array>();
  for (let at = 0; at < reports.length; at += 4) newest.set(reports[at], reports.subarray(at, at + 4));
  const latest = Float64Array.from([...newest.values()].flatMap((row) => [...row]));
  printTable(
    ["Layout", ...HEADER],
    [await race(`${STATIONS} stations`, reports, latest, 12, { repeats: "", dots: "" })],
  );
  if (process.argv[2])
    writeFileSync(process.argv[2], barChart("Milliseconds for a 512 × 512 frame on one thread", bars));
}

void main();
