// `spatial-field raster` from a CSV file to a GeoTIFF, whole process, against gdal_grid on the same file.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { installed, median, printTable, scratchFile, times } from "./measure.js";
import { READINGS, workload } from "./workloads.js";

const K = 12;

function time(program: string, args: string[], env: object, runs: number): number {
  const spans = Array.from({ length: runs }, () => {
    const began = performance.now();
    const { status, stderr, error } = spawnSync(program, args, { env: { ...process.env, ...env }, encoding: "utf8" });
    if (status !== 0) throw error ?? new Error(stderr);
    return performance.now() - began;
  });
  return median(spans);
}

const [csv, vrt] = [scratchFile("readings.csv"), scratchFile("readings.vrt")];
writeFileSync(
  vrt,
  `<OGRVRTDataSource><OGRVRTLayer name="readings"><SrcDataSource>${csv}</SrcDataSource>
   <GeometryField encoding="PointFromColumns" x="x" y="y" z="value"/></OGRVRTLayer></OGRVRTDataSource>`,
);

const withGdal = installed("gdal_grid");
const table = [];
// gdal_grid needs a radius, and slows with its square. With the least here, it has k neighbours nearly everywhere.
for (const [layout, count, radius] of [
  ["uniform", READINGS, 3],
  ["uniform", READINGS, 8],
  ["city", READINGS, 16],
  ["stations", 500, 64],
] as const) {
  const rows = workload(layout, count);
  const lines = Array.from({ length: count }, (_, i) => {
    const [x, y, tick, value] = rows.subarray(4 * i, 4 * i + 4);
    return `${new Date(Date.UTC(2024, 0, 1) + tick * 1000).toISOString()},${x.toFixed(4)},${y.toFixed(4)},${value.toFixed(3)}\n`;
  });
  writeFileSync(csv, `time,x,y,value\n${lines.join("")}`);
  for (const threads of ["1", "2"]) {
    const flags =
      `--extent 0,0,512,512 --cell 1 --k ${K} --radius ${radius} --format geotiff --threads ${threads}`.split(" ");
    const ours = time(
      process.execPath,
      [join(__dirname, "../lib/cli/main.js"), "raster", csv, ...flags, "--out", scratchFile("out")],
      {},
      5,
    );
    const grid =
      `-q -a invdistnn:power=2:radius=${radius}:max_points=${K} -txe 0 512 -tye 512 0 -outsize 512 512 -ot Float32`.split(
        " ",
      );
    const theirs =
      withGdal &&
      time(
        "gdal_grid",
        [...grid, vrt, scratchFile("gdal.tif")],
        { GDAL_NUM_THREADS: threads },
        radius === 3 || count < READINGS ? 5 : 1,
      );
    table.push([
      `${layout}, ${count.toLocaleString("en")} rows, radius ${radius}`,
      threads,
      Math.round(ours),
      ...(theirs ? [Math.round(theirs), times(theirs / ours)] : ["", ""]),
    ]);
  }
}
printTable([`CSV to GeoTIFF, k = ${K}`, "Threads", "Ours, ms", "gdal_grid, ms", "Ratio"], table);
