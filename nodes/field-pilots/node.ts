import { setImmediate as nextTurn } from "node:timers/promises";
import { InputError } from "../../lib/model/errors.js";
import { Application, type Tick } from "../../lib/pilots/application.js";
import { replay, runLive } from "../../lib/pilots/clocks.js";
import { type DataMessage, MessageReader } from "../../lib/pilots/messages.js";
import { compileProgram } from "../../lib/pilots/program.js";
import { parsedAs } from "../shared/definition.js";
import type { Message, Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import { OVERLOADED, Turns } from "../shared/turns.js";
import type { definition } from "./definition.js";
import { messagesOf, statusOf } from "./results.js";

const SLICE_MS = 4;

/** `tcp in` names its connection in `_session`, and a sequence has `parts`. */
function dataOf(message: Message): DataMessage & { more: boolean } {
  const { payload, topic, timestamp, retain } = message;
  const parts = message.parts as { id?: unknown; index: number; count?: number } | undefined;
  const id = (message._session as { id?: unknown } | undefined)?.id ?? parts?.id;
  const last = parts ? parts.index + 1 === parts.count : false;
  return { payload, topic, timestamp, retain, source: id?.toString(), last, more: Boolean(parts) && !last };
}

export const start: Start<typeof definition> = ({ node, config, settings, status }) => {
  // The setting is trimmed, which would change the lines' numbers.
  const source = typeof config.program === "string" ? config.program : settings.program;
  const program = parsedAs("program", () => compileProgram(source));
  const live = settings.clock === "live";
  const turns = new Turns();
  let application: Application;
  let reader: MessageReader;
  let stopClock: (() => void) | undefined;
  let closed = false;
  /** Whether a replay has had its last tick, so that further data begins a new one. */
  let ended = false;

  function emit(tick: Tick): void {
    node.send(messagesOf(program, tick, settings.wire));
    status(() => statusOf(program, tick));
  }

  function begin(): void {
    stopClock?.();
    ended = false;
    const warn = (text: string): void => node.warn(text);
    application = new Application(program, settings, { now: live ? Date.now : undefined, warn });
    reader = new MessageReader(application.inputs, settings.field);
    if (live) stopClock = runLive(application, settings.lateness, emit);
    status(waiting("waiting for data"));
  }

  function* take(message: Message): Generator<void> {
    if (message.reset) return begin();
    if (ended) begin();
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

  begin();
  return {
    input(message) {
      if (turns.full && !message.reset && !message.complete) throw new InputError(OVERLOADED);
      return turns.take(message.payload, () => run(take(message)));
    },
    close() {
      closed = true;
      stopClock?.();
    },
  };
};
