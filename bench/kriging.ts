// Kriging 512 × 512 cells from 5,000 readings with k = 16 on one thread, beside gstat. RSCRIPT names R's Rscript.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cellsOf, framesOf } from "../lib/model/frame.js";
import { median, printTable, scratchFile, times } from "./measure.js";
import { timeSlide } from "./slide.js";
import { workload } from "./workloads.js";

const READINGS = 5000;
const RUNS = 3;
const TOLERANCE = 1e-5;
const [SILL, RANGE, NUGGET] = [30, 120, 2];

/** Only the call to krige is timed. It gets the cells' centres in the order of a band. */
const GSTAT = `
  suppressMessages({ library(sp); library(gstat) })
  files <- commandArgs(TRUE)
  rows <- matrix(readBin(files[1], "double", ${4 * READINGS}), ncol = 4, byrow = TRUE)
  readings <- data.frame(x = rows[, 1], y = rows[, 2], value = rows[, 4])
  cells <- expand.grid(x = 0:511 + 0.5, y = 511:0 + 0.5)
  coordinates(readings) <- ~x + y
  coordinates(cells) <- ~x + y
  model <- vgm(${SILL}, "Sph", ${RANGE}, ${NUGGET})
  for (run in 1:${RUNS})
    cat(system.time(map <- krige(value ~ 1, readings, cells, model, nmax = 16, debug.level = 0))[["elapsed"]], "")
  writeBin(c(map$var1.pred, map$var1.var), files[2])
`;

function runGstat(rows: Float64Array): { ms: number; numbers: Float64Array } {
  const [script, input, output] = ["krige.R", "readings.f64", "map.f64"].map(scratchFile);
  writeFileSync(script, GSTAT);
  writeFileSync(input, rows);
  const env = { ...process.env, OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1" };
  const r = spawnSync(process.env.RSCRIPT ?? "Rscript", [script, input, output], { env, encoding: "utf8" });
  if (r.error) throw new Error("Rscript was not found: install R with gstat, and put Rscript on PATH or in RSCRIPT");
  if (r.status !== 0) throw new Error(`R failed; is gstat installed?\n${r.stderr}`);
  const seconds = r.stdout.trim().split(" ").map(Number);
  return { ms: 1000 * median(seconds), numbers: new Float64Array(new Uint8Array(readFileSync(output)).buffer) };
}

async function main(): Promise<void> {
  // gstat kriges on the plane, so all the readings are of one instant: the one that the map shows.
  const rows = workload("uniform", READINGS).map((number, at) => (at % 4 === 2 ? 31 : number));
  const query = { method: "kriging", k: 16, centre: "31s" };
  const variogram = ["spherical", SILL, RANGE, NUGGET];
  const given = await timeSlide(rows, { query: { ...query, variogram }, threads: 1, runs: RUNS });
  const fitted = await timeSlide(rows, { query: { ...query, variogram: "spherical" }, threads: 1, runs: RUNS });
  const ours: [string, number][] = [
    ["Spatial Field", given.ms],
    ["Spatial Field, fitting the variogram too", fitted.ms],
  ];
  let gstat: ReturnType<typeof runGstat> | undefined;
  try {
    gstat = runGstat(rows);
  } finally {
    const all: [string, number][] = gstat ? [...ours, ["gstat", gstat.ms]] : ours;
    printTable(
      ["Value and variance", "ms", "Against gstat"],
      all.map(([name, ms]) => [name, ms.toFixed(0), gstat ? times(gstat.ms / ms) : "not run"]),
    );
  }
  const { value, sd } = framesOf(given.raster)[0].bands;
  compare(rows, cellsOf(value), cellsOf(sd as Buffer), gstat.numbers);
}

function compare(rows: Float64Array, values: Float32Array, deviations: Float32Array, gstat: Float64Array): void {
  let [worst, ties] = [0, 0];
  values.forEach((value, cell) => {
    const ratios = [value / gstat[cell], deviations[cell] ** 2 / gstat[values.length + cell]];
    const difference = Math.max(...ratios.map((ratio) => Math.abs(ratio - 1)));
    if (difference > TOLERANCE && isTie(rows, cell)) ties++;
    else worst = Math.max(worst, difference);
  });
  console.log(`The greatest relative difference from gstat's values and variances is ${worst.toExponential(1)}.`);
  if (ties > 0) console.log(`Left out: ${ties} cells whose last neighbour is a tie in single precision.`);
  if (!(worst <= TOLERANCE)) process.exitCode = 1;
}

/** Whether the 16th and 17th nearest readings are equally far in single precision. gstat may then take either. */
function isTie(rows: Float64Array, cell: number): boolean {
  const [x, y] = [(cell % 512) + 0.5, 511.5 - Math.floor(cell / 512)];
  const squared = Float32Array.from(
    { length: READINGS },
    (_, i) => (rows[4 * i] - x) ** 2 + (rows[4 * i + 1] - y) ** 2,
  );
  return squared.sort()[15] === squared[16];
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
