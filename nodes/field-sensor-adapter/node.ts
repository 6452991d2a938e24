import { setImmediate as nextTurn } from "node:timers/promises";
import type { Progress } from "../../lib/engine/engine.js";
import { type Intake, Reader } from "../../lib/ingest/reader.js";
import { engineOf } from "../field-index/lookup.js";
import { defineNode, type Message } from "../shared/runtime.js";
import { definition } from "./definition.js";
import { compileExpression } from "./expression.js";
import { Report } from "./report.js";
import { Sequences } from "./sequences.js";

export const fieldSensorAdapter = defineNode(definition, (context) => {
  const { RED, node, settings, status } = context;
  const engine = engineOf(context);
  const reader = new Reader(settings, { live: engine.settings.clock === "live" });
  const sequences = new Sequences(reader);
  const report = new Report(reader.roster, (text) => node.warn(text));
  const evaluate = settings.expression && compileExpression(RED, node, settings.expression);
  /** Set while a large payload or an expression is under way, so that later messages keep their order. */
  let queue: Promise<void> | undefined;
  let closed = false;

  function store(intake: Intake, { topic }: Message, more: boolean): void {
    const refused = engine.insert(intake.batches, more);
    report.add(intake, refused);
    status(report.status);
    if (intake.rejects.length + refused.length === 0) return;
    node.send([null, [...intake.rejects, ...refused].map((payload) => ({ topic, payload }))]);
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
      report.clear();
      status(report.status);
      return undefined;
    }
    if (message.positions) store(reader.learnPositions(message.positions), message, true);
    if ((message.positions || message.complete) && !hasData(message)) return undefined;
    if (!evaluate) return read(message, message.payload, arrival);
    return evaluate(message).then((payload) => (closed ? undefined : read(message, payload, arrival)));
  }

  const announce = (payload: Progress): void => node.send({ topic: "progress", payload, progress: true } as Message);
  engine.on("progress", announce);
  status({ fill: "grey", shape: "ring", text: "waiting for readings" });

  return {
    input(message) {
      const arrival = engine.now();
      const work = queue ? queue.then(() => take(message, arrival)) : take(message, arrival);
      if (!work) return message.complete ? engine.complete() : undefined;
      const finished = message.complete ? work.then(() => (closed ? undefined : engine.complete())) : work;
      const release = (): void => void (queue === turn && (queue = undefined));
      const turn: Promise<void> = work.then(release, release);
      queue = turn;
      return finished;
    },
    close() {
      closed = true;
      engine.off("progress", announce);
    },
  };
});

/** A control message often comes from an inject node, whose timestamp is no reading. */
function hasData({ payload, parts }: Message): boolean {
  return parts !== undefined || (Boolean(payload) && (typeof payload === "object" || typeof payload === "string"));
}
