import { setImmediate as nextTurn } from "node:timers/promises";
import type { Progress } from "../../lib/engine/engine.js";
import { type Intake, Reader } from "../../lib/ingest/reader.js";
import type { Reject } from "../../lib/model/reading.js";
import { SECOND } from "../../lib/model/units.js";
import { isInFlows } from "../shared/deploys.js";
import { indexOf } from "../field-index/lookup.js";
import type { Message, Start } from "../shared/runtime.js";
import { waiting } from "../shared/status.js";
import { OVERLOADED, Turns } from "../shared/turns.js";
import type { definition } from "./definition.js";
import { compileExpression } from "./expression.js";
import { keepPositions, positionsTopic } from "./learned-positions.js";
import { HEALTH_INTERVAL, Monitor } from "./monitor.js";
import { Report } from "./report.js";
import { Sequences } from "./sequences.js";
import { standInFor } from "./stand-in.js";

/** For how long a deploy or a stop waits for input that has come and has not been read. Node-RED allows 15 s. */
const FINISHING_TIME = 10 * SECOND;

export const start: Start<typeof definition> = (context) => {
  const { RED, node, settings, status } = context;
  const running = indexOf(context);
  const { engine, index } = running;
  const live = engine.settings.clock === "live";
  const reader = new Reader(settings, { live });
  const sequences = new Sequences(reader);
  const report = new Report(reader.roster, (text) => node.warn(text));
  const monitor = new Monitor(report, running);
  const evaluate = settings.expression && compileExpression(RED, node, settings.expression);
  const turns = new Turns();
  const sender = `${node.id}\n`;
  let closed = false;

  function account(intake: Partial<Intake>, refused: Reject[], topic: Message["topic"]): void {
    const { rejects = [] } = intake;
    report.add(intake, refused);
    status(monitor.status);
    if (rejects.length + refused.length === 0) return;
    node.send([null, [...rejects, ...refused].map((payload) => ({ topic, payload }))]);
  }

  function store(intake: Intake, { topic }: Message, more: boolean): void {
    account(intake, engine.offer(intake.batches, more, typeof topic === "string" ? sender + topic : sender), topic);
  }

  /** Returns a promise only if the payload takes more than one turn of the event loop. */
  function read(message: Message, payload: unknown, arrival: number): Promise<void> | undefined {
    const topic = typeof message.topic === "string" ? message.topic : undefined;
    const { slices, more } = sequences.read(message, payload, { arrival, topic, retained: message.retain === true });
    const step = (): boolean => {
      const { value, done = false } = slices.next();
      store(value, message, more || !done);
      return done;
    };
    if (step()) return undefined;
    return (async () => {
      do await nextTurn();
      while (!closed && !step());
    })();
  }

  function take(message: Message, arrival: number): Promise<void> | undefined {
    if (closed) return undefined;
    if (message.reset) {
      engine.reset();
      sequences.clear();
      monitor.clear();
      status(monitor.status);
      return undefined;
    }
    if (message.positions) store(reader.learnPositions(message.positions), message, true);
    if ((message.positions || message.complete) && !hasData(message)) return undefined;
    if (!evaluate) return read(message, message.payload, arrival);
    return evaluate(message).then((payload) => (closed ? undefined : read(message, payload, arrival)));
  }

  /** The end of a replay and a reset still count. */
  function refuse({ payload, topic, positions, complete, reset }: Message): Message | undefined {
    if (!reset)
      account({ rejects: [{ code: "overloaded", reason: OVERLOADED, source: payload ?? positions }] }, [], topic);
    return complete || reset ? { complete, reset } : undefined;
  }

  async function finish(): Promise<void> {
    const giveUp = setTimeout(() => {
      closed = true;
      node.warn("stopped before all its input was read; the rest is dropped");
    }, FINISHING_TIME);
    // Node-RED delivers a message a turn after it is sent, and drops it if the node has closed by then.
    await nextTurn();
    await turns.last;
    clearTimeout(giveUp);
  }

  const announce = (payload: Progress): void => node.send({ topic: "progress", payload, progress: true } as Message);
  const rejectLate = (from: string, rejects: Reject[]): void => {
    if (from.startsWith(sender)) account({}, rejects, from.slice(sender.length) || undefined);
  };
  engine.on("progress", announce).on("rejected", rejectLate);
  const timer = setInterval(() => {
    node.send([null, null, { topic: "health", payload: monitor.measure() }]);
    status(monitor.status);
  }, HEALTH_INTERVAL).unref();
  status(waiting("waiting for readings"));
  void turns.take(undefined, () => keepPositions(reader.positions, index.notes, positionsTopic(node.id)));

  return {
    input(given) {
      const arrival = engine.now();
      const message = turns.full ? refuse(given) : given;
      if (!message) return undefined;
      const work = turns.take(message.payload, () => take(message, arrival));
      if (!message.complete) return work;
      return work ? work.then(() => (closed ? undefined : engine.complete())) : engine.complete();
    },
    async close(removed) {
      clearInterval(timer);
      if (!removed) standInFor(RED, node, live);
      const finished = finish();
      running.finishing.add(finished);
      await finished;
      running.finishing.delete(finished);
      engine.off("progress", announce).off("rejected", rejectLate);
      if (removed && !isInFlows(RED, node.id)) index.notes.clear(positionsTopic(node.id));
    },
  };
};

/** A control message often comes from an inject node, whose timestamp is no reading. */
function hasData({ payload, parts }: Message): boolean {
  return parts !== undefined || (Boolean(payload) && (typeof payload === "object" || typeof payload === "string"));
}
