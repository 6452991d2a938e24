import { createReadStream, readFileSync, statSync } from "node:fs";
import { type Intake, Reader, type Slices } from "../ingest/reader.js";
import { explain, isAmbiguous, quote, quoteAll, RejectTally } from "../ingest/rejects.js";
import { surround } from "../ingest/surround.js";
import { earliestOf, latestOf } from "../model/batch-times.js";
import { InputError, messageOf, SettingError } from "../model/errors.js";
import { BatchBuilder, type Reading, readingAt, type ReadingBatch } from "../model/reading.js";
import { parseSettings } from "../settings/declare.js";
import { type ReaderSettings, readerSettings } from "../ingest/settings.js";
import { type RegionSettings, regionSettings } from "../settings/region.js";
import { progressBar } from "./progress.js";

export interface LoadedInput {
  batches: ReadingBatch[];
  /** The user's region, or one around the data. */
  region: RegionSettings;
  /** The earliest and the latest reading's time. */
  first: number;
  last: number;
  /** The file has no times, so every time is 0. */
  timeless: boolean;
  rejects: RejectTally;
}

/**
 * Reads a file, or stdin for "-", under flags given by setting name. Notes go to stderr; the caller prints the rejects.
 * Throws an InputError if there is no reading, or if the file can be read in two ways.
 */
export async function loadInput(file: string, options: object): Promise<LoadedInput> {
  const region = parseSettings(regionSettings, options);
  const reader = new Reader(readerSettingsOf(options));
  const name = file === "-" ? "stdin" : file;
  const rejects = new RejectTally();
  let batches: ReadingBatch[] = [];
  let skipped = 0;

  await readFile(file, reader, (intake) => {
    const fatal = intake.rejects.find((reject) => reject.code === "no-header");
    if (fatal) throw new InputError(`${name}: ${explain(fatal)}`);
    for (const note of intake.notes) console.error(note);
    for (const reject of intake.rejects) rejects.add(reject);
    for (const batch of intake.batches) batches.push(batch);
    skipped += intake.skipped;
  });

  // A few odd cells cost only their rows. A notation that the file does not settle would spoil the map.
  const readings = batches.reduce((sum, batch) => sum + batch.count, 0);
  const doubt = rejects.counts().find(({ count, example }) => isAmbiguous(example) && count > readings / 10);
  if (doubt) throw new InputError(`${name}: ${explain(doubt.example)}`);

  const lacking = reader.roster.lacking();
  if (lacking.length > 0) console.error(`No position for ${quoteAll(lacking)}: list them in a file for --positions.`);
  if (batches.length === 0) {
    const types = [...reader.roster.otherTypes];
    const filtered = `${skipped} skipped${types.length > 0 ? `; its sensor types are ${quoteAll(types)}` : ""}`;
    throw new InputError([`${name} has no readings`, ...rejects.lines(), ...(skipped ? [filtered] : [])].join("\n"));
  }

  const first = batches.reduce((time, batch) => Math.min(time, earliestOf(batch)), Infinity);
  const last = batches.reduce((time, batch) => Math.max(time, latestOf(batch)), -Infinity);
  const timeless = first > last;
  if (timeless) batches = batches.map((batch) => ({ ...batch, time: new Float64Array(batch.count) }));
  else batches = batches.flatMap((batch) => withoutUntimed(batch, rejects));
  return {
    batches,
    region: region.bounds || region.extent ? region : around(batches, region),
    first: timeless ? 0 : first,
    last: timeless ? 0 : last,
    timeless,
    rejects,
  };
}

/** The reader's settings from flags. On the command line, `positions` may name a file. */
export function readerSettingsOf(options: object): ReaderSettings {
  const settings = parseSettings(readerSettings, options);
  const { positions, encoding } = settings;
  if (!positions || positions.includes("\n")) return settings;
  try {
    return { ...settings, positions: new TextDecoder(encoding).decode(readFileSync(positions)) };
  } catch (error) {
    throw new SettingError("positions", `cannot read ${positions}: ${messageOf(error)}`);
  }
}

async function readFile(file: string, reader: Reader, take: (intake: Intake) => void): Promise<void> {
  // A file has no arrival time. NaN marks the readings that would have taken it.
  const text = reader.openText({ arrival: NaN });
  const drain = <Result>(slices: Slices<Result>): Result => {
    for (let step = slices.next(); ; step = slices.next()) {
      if (step.done) return step.value;
      take(step.value);
    }
  };
  let progress;
  try {
    progress = progressBar("Reading", file === "-" ? undefined : statSync(file).size);
    const chunks = file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 20 });
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      drain(text.write(chunk));
      progress.advance(chunk.length);
    }
  } catch (error) {
    throw error instanceof Error && "syscall" in error
      ? new InputError(`cannot read ${file}: ${error.message}`)
      : error;
  } finally {
    progress?.end();
  }
  take(drain(text.end()));
}

function withoutUntimed(batch: ReadingBatch, rejects: RejectTally): ReadingBatch[] {
  if (!Array.prototype.includes.call(batch.time, NaN)) return [batch];
  const timed = new BatchBuilder(batch.hold);
  for (let at = 0; at < batch.count; at++) {
    const row = batch.row?.[at] as number;
    if (!Number.isNaN(batch.time[at])) timed.add(readingAt(batch, at), row);
    else rejects.add({ code: "no-time", reason: "The record has no time, though others in the file do.", row });
  }
  return timed.take();
}

function around(batches: ReadingBatch[], region: RegionSettings): RegionSettings {
  const geographic = batches.filter((batch) => batch.geographic);
  const { box, strays } = surround(geographic.length > 0 ? geographic : batches);
  if (strays.length > 0) {
    const places = [...new Set(strays.map(placeOf))];
    const listed = places.slice(0, 10).join(", ") + (places.length > 10 ? ` and ${places.length - 10} more` : "");
    const flag = geographic.length > 0 ? "--bounds" : "--extent";
    console.error(
      `The region leaves out ${strays.length} far-off reading${strays.length > 1 ? "s" : ""}, from ${listed}. Set ${flag} to choose it.`,
    );
  }
  if (geographic.length > 0) return { ...region, bounds: box };
  const [west, south, east, north] = box;
  const couldBeDegrees = Math.max(-west, east) <= 180 && Math.max(-south, north) <= 90;
  if (!region.crs && couldBeDegrees && Math.hypot(west, south) > 4 * Math.hypot(east - west, north - south)) {
    console.error("Took x and y as metres. If they are degrees, add --lon-field x --lat-field y.");
  }
  return { ...region, extent: box };
}

function placeOf(reading: Reading): string {
  const position = "lon" in reading ? `${reading.lon}, ${reading.lat}` : `${reading.x}, ${reading.y}`;
  return reading.id === undefined ? `(${position})` : `${quote(reading.id)} (${position})`;
}
