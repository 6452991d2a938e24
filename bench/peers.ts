// The k-d trees that people use today. PEERS names a conda environment with nanoflann, numpy, scipy and pykdtree.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFile } from "./measure.js";

const sources = join(__dirname, "../../bench/peers");
const home = process.env.PEERS;
let nanoflann: string | undefined;

export interface PeerResult {
  name: string;
  ms: number;
  /** The sum of nanoflann's cells, to check that both sides did the same job. */
  sum: number;
}

/** Times nanoflann, scipy and pykdtree on a 512 × 512 frame, and returns the fastest. */
export function fastestPeer(rows: Float64Array, k: number, threads: number): PeerResult | undefined {
  if (!home) return undefined;
  if (!nanoflann) {
    nanoflann = scratchFile("nanoflann");
    execFileSync("g++", [
      "-std=c++20",
      "-O3",
      "-march=native",
      "-fopenmp",
      `-I${home}/include`,
      join(sources, "nanoflann.cpp"),
      "-o",
      nanoflann,
    ]);
  }
  const file = scratchFile("workload");
  writeFileSync(file, rows);
  const run = (program: string, ...args: string[]): Record<string, number> =>
    JSON.parse(execFileSync(program, [...args, file, String(k), String(threads)], { encoding: "utf8" }));
  const { sum, ...times } = { ...run(join(home, "bin/python"), join(sources, "kdtrees.py")), ...run(nanoflann) };
  const [name, ms] = Object.entries(times).sort((a, b) => a[1] - b[1])[0];
  return { name, ms, sum };
}

export const NO_PEERS = "no peers: set PEERS";
