// One frame from a file of float64 rows (x, y, tick, value): frame.js WORKLOAD --k K --threads N --out FILE
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { framesOf } from "../lib/model/frame.js";
import { timeSlide } from "./slide.js";

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      k: { type: "string", default: "4" },
      threads: { type: "string", default: "1" },
      size: { type: "string", default: "512" },
      out: { type: "string" },
    },
  });
  if (positionals.length !== 1)
    throw new Error("usage: npm run -s bench:frame -- WORKLOAD --k K --threads N --out FILE");
  const rows = new Float64Array(new Uint8Array(readFileSync(positionals[0])).buffer);
  const { ms, raster } = await timeSlide(rows, {
    query: { k: values.k },
    threads: Number(values.threads),
    size: Number(values.size),
  });
  if (values.out) writeFileSync(values.out, framesOf(raster)[0].bands.value);
  console.log(JSON.stringify({ ms: Number(ms.toFixed(2)) }));
}

void main();
