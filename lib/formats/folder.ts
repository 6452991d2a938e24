import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "../model/errors.js";
import type { Series } from "./names.js";

/** Writes a file so that a reader, or a power cut, finds the old one or the whole new one. Returns its path. */
export async function replaceFile(folder: string, name: string, bytes: Buffer): Promise<string> {
  const [draft, path] = [join(folder, `.${randomUUID()}.tmp`), join(folder, name)];
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(draft, bytes, { flag: "wx", flush: true });
    await rename(draft, path);
    return path;
  } catch (error) {
    // The draft may never have been made; the first error is the one to tell.
    await rm(draft).catch(() => undefined);
    throw new InputError(`cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Deletes a series' files but for those of `keep` windows: that of the file just written, and the newest others. */
export async function keepNewest(folder: string, series: Series, written: string, keep: number): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const others = entries
    .map((entry) => ({ name: entry.name, stamp: entry.isFile() && series.stampOf(entry.name) }))
    .filter(({ stamp }) => stamp && stamp !== series.stampOf(written));
  const newestFirst = [...new Set(others.map(({ stamp }) => stamp))].sort().reverse();
  const expired = new Set(newestFirst.slice(keep - 1));
  for (const { name, stamp } of others) {
    if (expired.has(stamp)) await rm(join(folder, name), { force: true });
  }
}
