import { createReadStream, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { TextError } from "../expression/tree.js";
import { InputError, SettingError } from "../model/errors.js";
import { SECOND } from "../model/units.js";
import { Application } from "../pilots/application.js";
import { replay, type ReplayRange, runLive } from "../pilots/clocks.js";
import { listen } from "../pilots/listener.js";
import { compileProgram, type Program } from "../pilots/program.js";
import { Publisher } from "../pilots/publisher.js";
import { parseTime, TIME_FORMS } from "../pilots/wire-time.js";
import { WireReader } from "../pilots/wire.js";
import { parseSettings, type SettingsOf } from "../settings/declare.js";
import { type Address, pilotsCommandSettings } from "../settings/pilots.js";
import { type CommandDefinition, withDefaults } from "./command.js";

const STDOUT = { path: "-" };
const NOTES_AT_ONCE = 50;
const NOTE_INTERVAL = 10 * SECOND;

const settingsTable = withDefaults(pilotsCommandSettings, { clock: { unset: "`live` on a port, `replay` on files" } });
type Settings = SettingsOf<typeof settingsTable>;

// The paper writes -input, -outputs and -errors, which Commander cannot declare. It reads argv after this has loaded.
process.argv = process.argv.map((word) => word.replace(/^-(?=(input|outputs|errors|omega|tau)(=|$))/, "--"));

export const command: CommandDefinition = {
  summary: "Run a PILOTS program, which cross-checks streams, on files or on a TCP port.",
  arguments: { "<program>": "The program's file." },
  settings: settingsTable,
  variadic: ["replay"],
  examples: [
    "pilots twice.plt --replay a.txt b.txt --omega 10 --tau 0.6",
    "pilots flight.plt --input 10001 --outputs 127.0.0.1:20001 --errors errors.txt",
  ],
  async run(flags, file) {
    const settings = parseSettings(settingsTable, flags);
    const files = (flags.replay ?? []) as unknown as string[];
    const program = loadProgram(file);
    if (files.length > 0 === (settings.input !== undefined)) {
      throw new InputError("give either --replay with files, or --input with a port");
    }
    if (files.length > 0 && flags.clock === "live") throw new SettingError("clock", "files run on the replay clock");
    for (const name of ["outputs", "errors"] as const) {
      const target = settings[name];
      const isRead = (path: string): boolean =>
        path !== "-" && [file, ...files].some((read) => resolve(read) === resolve(path));
      if (target && "path" in target && isRead(target.path))
        throw new SettingError(name, "would overwrite a file that is read");
    }
    if (settings.input) await serve(program, settings.input, settings);
    else await replayFiles(program, files, settings);
  },
};

function loadProgram(file: string): Program {
  try {
    return compileProgram(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw error instanceof TextError ? new InputError(`${file}, ${error.message}`) : error;
  }
}

function rangeOf(settings: Settings): ReplayRange {
  const [from, to] = (["from", "to"] as const).map((name) => {
    const text = settings[name];
    const time = text === undefined ? undefined : parseTime(text);
    if (Number.isNaN(time)) throw new SettingError(name, `must be a time (${TIME_FORMS}), not "${text}"`);
    return time;
  });
  if (from !== undefined && to !== undefined && to < from) throw new SettingError("to", "is before --from");
  return { from, to };
}

/** Writes to stderr, but counts a flood instead of printing it. */
function notes(kind: string): (text: string) => void {
  let [since, count] = [0, 0];
  const summarise = (): void => {
    if (count > NOTES_AT_ONCE) console.error(`… and ${count - NOTES_AT_ONCE} more ${kind}`);
    [since, count] = [Date.now(), 0];
  };
  process.on("exit", summarise);
  return (text) => {
    if (Date.now() - since > NOTE_INTERVAL) summarise();
    if (count++ < NOTES_AT_ONCE) console.error(text);
  };
}

function openPublisher(program: Program, settings: Settings, live: boolean): Promise<Publisher> {
  const { outputs = STDOUT, errors = STDOUT } = settings;
  return Publisher.open(program, { outputs, errors, live, note: notes("changes") });
}

async function finishReplay(application: Application, publisher: Publisher, range: ReplayRange): Promise<void> {
  await publisher.publish(replay(application, true, range));
  await publisher.close();
  if (publisher.lines > 0) return;
  const lack = application.inputs.first === Infinity ? "no sample with a time was read" : "no data is in range";
  throw new InputError(`nothing was computed: ${publisher.held ?? lack}`);
}

async function replayFiles(program: Program, files: string[], settings: Settings): Promise<void> {
  const range = rangeOf(settings);
  const application = new Application(program, settings, { allAtOnce: true });
  const skipped = notes("lines skipped");
  for (const file of files) {
    const reader = new WireReader(application.inputs, (problem, cause) => {
      if (cause instanceof SettingError) throw cause;
      skipped(`${file === "-" ? "stdin" : file}, ${problem}`);
    });
    for await (const piece of file === "-" ? process.stdin : createReadStream(file)) reader.write(piece as Buffer);
    reader.flush();
  }
  await finishReplay(application, await openPublisher(program, settings, false), range);
}

/** Runs until a signal comes; on the replay clock, until every input has had data and the last peer has left. */
async function serve(program: Program, address: Address, settings: Settings): Promise<void> {
  const live = settings.clock !== "replay";
  const range = rangeOf(settings);
  if (live && (range.from ?? range.to) !== undefined) throw new InputError("--from and --to need the replay clock");
  const application = new Application(program, settings, { now: live ? Date.now : undefined, warn: notes("warnings") });
  const { inputs } = application;

  let stop!: () => void;
  let fail!: (error: unknown) => void;
  const stopped = new Promise<void>((...settle) => ([stop, fail] = settle));
  // It is awaited once the publisher is open.
  stopped.catch(() => undefined);
  let turn: Promise<unknown> = Promise.resolve();
  const listener = await listen(address, inputs, {
    problem: notes("lines skipped"),
    data() {
      if (live) return undefined;
      const published = turn.then(async () => (await opening).publish(replay(application, false, range))).catch(fail);
      return (turn = published);
    },
    idle: () => !live && inputs.slowest().time > -Infinity && stop(),
  });
  // The port comes first, so that a second start by mistake does not empty the first one's files.
  const opening = openPublisher(program, settings, live);
  const publisher = await opening;
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop());
  console.error(`${program.name} is listening on ${listener.address.address}:${listener.address.port}`);

  const stopClock =
    live && runLive(application, settings.lateness, (tick) => void publisher.publish([tick]).catch(fail));
  await stopped.finally(() => {
    listener.close();
    if (stopClock) stopClock();
  });
  await turn;
  await (live ? publisher.close() : finishReplay(application, publisher, range));
}
