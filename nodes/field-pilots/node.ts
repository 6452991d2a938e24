import { setImmediate as nextTurn } from "node:timers/promises";
import { TextError } from "../../lib/expression/tree.js";
import { SettingError } from "../../lib/model/errors.js";
import { Application, type Tick } from "../../lib/pilots/application.js";
import { replay, runLive } from "../../lib/pilots/clocks.js";
import { type DataMessage, MessageReader } from "../../lib/pilots/messages.js";
import { compileProgram, type Program } from "../../lib/pilots/program.js";
import { defineNode, type Message } from "../shared/runtime.js";
import { definition } from "./definition.js";
import { messagesOf, statusOf } from "./results.js";

const SLICE_MS = 4;

function programIn(text: string): Program {
  try {
    return compileProgram(text);
  } catch (error) {
    throw error instanceof TextError ? new SettingError("program", error.message) : error;
  }
}

/** `tcp in` names its connection in `_session`, and a sequence has `parts`. */
function dataOf(message: Message): DataMessage & { more: boolean } {
  const { payload, topic, timestamp, retain } = message;
  const parts = message.parts as { id?: unknown; index: number; count?: number } | undefined;
  const id = (message._session as { id?: unknown } | undefined)?.id ?? parts?.id;
  const last = parts ? parts.index + 1 === parts.count : false;
  return { payload, topic, timestamp, retain, source: id?.toString(), last, more: Boolean(parts) && !last };
}

export const fieldPilots = defineNode(definition, ({ node, config, settings, status }) => {
  // The setting is trimmed, which would change the lines' numbers.
  const program = programIn(typeof config.program === "string" ? config.program : settings.program);
  const live = settings.clock === "live";
  let application: Application;
  let reader: MessageReader;
  let stopClock: (() => void) | undefined;
  let closed = false;
  /** Whether a replay has had its last tick, so that further data begins a new one. */
  let ended = false;
  /** The work in hand, while a message takes more than one turn of the event loop. */
  let queue: Promise<unknown> | undefined;

  function emit(tick: Tick): void {
    node.send(messagesOf(program, tick, settings.wire));
    status(() => statusOf(program, tick));
  }

  function start(): void {
    stopClock?.();
    ended = false;
    const warn = (text: string): void => node.warn(text);
    application = new Application(program, settings, { now: live ? Date.now : undefined, warn });
    reader = new MessageReader(application.inputs, settings.field);
    if (live) stopClock = runLive(application, settings.lateness, emit);
    status({ fill: "grey", shape: "ring", text: "waiting for data" });
  }

  function* take(message: Message): Generator<void> {
    if (message.reset) return start();
    if (ended) start();
    const data = dataOf(message);
    const complete = Boolean(message.complete);
    try {
      if (!complete || data.payload !== undefined) yield* reader.read(data);
    } finally {
      if (!live && (complete || !data.more)) yield* catchUp(complete);
    }
  }

  function* catchUp(complete: boolean): Generator<void> {
    const before = application.next;
    for (const tick of replay(application, complete)) yield emit(tick);
    ended = complete && !Number.isNaN(application.next);
    if (!Object.is(before, application.next)) return;
    const { name, time } = application.inputs.slowest();
    const isBehind = time === -Infinity || application.inputs.last - time > 10 * application.fastest;
    if (isBehind && !complete) status({ fill: "yellow", shape: "ring", text: `waiting for ${name}` });
  }

  /** Returns a promise only if the steps take more than one turn. */
  function run(steps: Generator<void>): Promise<void> | undefined {
    for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline;) {
      if (closed || steps.next().done) return undefined;
    }
    return nextTurn().then(() => run(steps));
  }

  start();
  return {
    input(message) {
      const work = queue ? queue.then(() => run(take(message))) : run(take(message));
      if (!work) return undefined;
      const settled: Promise<unknown> = work
        .catch(() => undefined)
        .then(() => queue === settled && (queue = undefined));
      queue = settled;
      return work;
    },
    close() {
      closed = true;
      stopClock?.();
    },
  };
});
