import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  for (const cells of [header, header.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}

let scratch: string | undefined;

/** A path in a folder that is removed when the process ends. */
export function scratchFile(name: string): string {
  if (!scratch) {
    const folder = (scratch = mkdtempSync(join(tmpdir(), "spatial-field-bench-")));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  }
  return join(scratch, name);
}

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;
