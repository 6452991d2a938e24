import { spawnSync } from "node:child_process";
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

/** Whether a program is installed. If not, it says what is left out. */
export function installed(program: string): boolean {
  const { error } = spawnSync(program, ["--help"]);
  if (error) console.log(`${program} is not installed, so the comparison that needs it is left out.\n`);
  return !error;
}
