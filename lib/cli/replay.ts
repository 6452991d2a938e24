import { Engine } from "../engine/engine.js";
import type { PinnedWindow, Span } from "../engine/window.js";
import { ThreadPool } from "../execute/thread-pool.js";
import { Refusal } from "../ingest/rejects.js";
import { readerSettings } from "../ingest/settings.js";
import { TimeReader } from "../ingest/times.js";
import { TimeZone } from "../ingest/zone.js";
import { InputError, SettingError } from "../model/errors.js";
import { formatDuration, formatTime } from "../model/units.js";
import { parseSettings, type SettingsTable } from "../settings/declare.js";
import { engineSettings } from "../settings/engine.js";
import { type WindowSettings, windowSettings } from "../settings/query.js";
import { redisFlag } from "../settings/redis.js";
import { choice, instant } from "../settings/types.js";
import { type Flags, withDefaults } from "./command.js";
import { type LoadedInput, loadInput } from "./input.js";

const indexSettings = withDefaults(
  {
    ...engineSettings,
    clock: { ...engineSettings.clock, help: "A file is always replayed.", type: choice(["replay"]), advanced: true },
    redis: { ...redisFlag, help: `Has \`spatial-field worker\` compute the tiles, through ${redisFlag.help}` },
  },
  { clock: { default: "replay" }, bounds: { unset: "around the data" }, extent: { unset: "around the data" } },
) satisfies SettingsTable;

const atSettings = {
  at: { label: "At", help: "Only the window that ends at this time.", type: instant, unset: "every window" },
} satisfies SettingsTable;

/** The flags of every command that runs the engine on a file. */
export const replaySettings = {
  ...indexSettings,
  ...withDefaults(windowSettings, { window: { unset: "the whole file" }, slide: { unset: "the window" } }),
  ...atSettings,
  ...readerSettings,
};

export interface Replay {
  engine: Engine;
  /** Gives a task each window that the flags ask for and that holds a reading, in order. Call it once. */
  windows(settings: WindowSettings, task: (window: PinnedWindow) => Promise<void>): Promise<void>;
}

/** Lends `use` an engine for a file's readings, and reports the rejects. */
export async function replayFile(file: string, flags: Flags, use: (replay: Replay) => Promise<void>): Promise<void> {
  const settings = parseSettings(indexSettings, flags);
  const at = timeAsked(flags);
  // The threads start up while the file is read.
  const executor = settings.redis
    ? await (await import("./remote.js")).remoteExecutor(settings.redis, settings.threads)
    : new ThreadPool(settings.threads);
  try {
    const input = await loadInput(file, flags);
    const engine = new Engine({ ...settings, ...input.region }, { executor });
    await use({ engine, windows: (query, task) => runWindows(engine, input, at, query, task) });
  } finally {
    await executor.close();
  }
}

/** `--at` is read as the file's times are. */
export function timeAsked(flags: Flags): number | undefined {
  const { at, timeZone } = parseSettings({ ...atSettings, timeZone: readerSettings.timeZone }, flags);
  if (at === undefined) return undefined;
  const zone = timeZone ? new TimeZone(timeZone) : undefined;
  const time = new TimeReader({ zone, live: false }, NaN).read(String(flags.at).trim());
  if (time instanceof Refusal) throw new SettingError("at", time.reason);
  return time;
}

async function runWindows(
  engine: Engine,
  input: LoadedInput,
  at: number | undefined,
  settings: WindowSettings,
  task: (window: PinnedWindow) => Promise<void>,
): Promise<void> {
  const span = singleSpan(input, at, settings);
  let done = 0;
  const run = async (window: PinnedWindow): Promise<void> => {
    if (window.readings === 0) return;
    await task(window);
    done++;
  };
  if (span) {
    insert(engine, input);
    await engine.withWindow(settings, span, run);
  } else {
    await new Promise((resolve, fail) => {
      engine.watch({ ...settings, slide: settings.slide ?? settings.window }, { run, fail });
      insert(engine, input);
      engine.complete().then(resolve, fail);
    });
  }
  if (done > 0) return;
  const range = `the file runs from ${formatTime(input.first)} to ${formatTime(input.last)}`;
  throw new InputError(
    engine.index.count === 0 && span ? "no reading could be used" : `no window holds a reading; ${range}`,
  );
}

function insert(engine: Engine, { batches, rejects }: LoadedInput): void {
  for (const reject of engine.insert(batches.splice(0))) rejects.add(reject);
  rejects.print();
}

/** The one window that is asked for, unless the window slides. */
function singleSpan(
  { first, last, timeless }: LoadedInput,
  at: number | undefined,
  settings: WindowSettings,
): Span | undefined {
  const { window, slide, frames, centre } = settings;
  if (timeless && frames > 1) throw new SettingError("frames", "a movie needs readings with times");
  if (timeless) return { start: first, end: last, closed: true };
  if (window !== undefined) return at === undefined ? undefined : { start: at - window, end: at };
  if (slide !== undefined) throw new SettingError("slide", "needs a window to slide: add --window");
  const end = at ?? last;
  if (end > first && frames === 1 && centre === "end") {
    const whole = `The window is the whole ${formatDuration(end - first)} up to ${formatTime(end)}`;
    console.error(`${whole}; --window cuts it up. A map or a probe shows that last instant, not an average.`);
  }
  return { start: Math.min(first, end), end, closed: true };
}
