/**
 * The shell list template: offsets from a bucket to all others, nearest shell first. Being relative, one list serves
 * every bucket of every index.
 */
export interface ShellList {
  columns: Int16Array;
  rows: Int16Array;
  /** The squared width, in buckets, of the gap between the two buckets. Those with the same gap form a shell. */
  gaps: Int32Array;
  /** The list holds every bucket whose gap is under this. */
  reach: number;
}

let template = build(8);

/** The template, extended if need be. Most searches never leave the first few shells. */
export function shellList(reach = 0): ShellList {
  if (template.reach < reach) template = build(reach);
  return template;
}

function build(reach: number): ShellList {
  const gap = (offset: number): number => Math.max(0, Math.abs(offset) - 1);
  const width = 2 * reach + 1;
  const keys: number[] = [];
  for (let row = -reach; row <= reach; row++) {
    for (let column = -reach; column <= reach; column++) {
      const shell = gap(column) ** 2 + gap(row) ** 2;
      // Within a shell, the buckets that are nearer middle to middle go first.
      const rank = shell * 4096 + Math.abs(column) + Math.abs(row);
      if (shell < reach ** 2) keys.push(rank * width ** 2 + (row + reach) * width + column + reach);
    }
  }
  const sorted = Float64Array.from(keys).sort();
  const columns = Int16Array.from(sorted, (key) => (key % width) - reach);
  const rows = Int16Array.from(sorted, (key) => (Math.floor(key / width) % width) - reach);
  return { columns, rows, gaps: Int32Array.from(columns, (column, i) => gap(column) ** 2 + gap(rows[i]) ** 2), reach };
}
