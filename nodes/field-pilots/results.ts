import type { NodeStatus } from "node-red";
import type { Tick } from "../../lib/pilots/application.js";
import type { Formula, Program } from "../../lib/pilots/program.js";
import { formatHeader, formatLine } from "../../lib/pilots/wire.js";
import type { Message } from "../shared/runtime.js";

/** A tick's message, or null, for each port. */
export function messagesOf(program: Program, tick: Tick, wire: boolean): (Message | null)[] {
  const { time, mode, change } = tick;
  const messageOf = (payload: unknown): Message => ({ topic: program.name, payload, timestamp: time }) as Message;
  const valuesMessage = (formulas: Formula[], values: number[]): Message | null => {
    if (values.every(Number.isNaN)) return null;
    const names = formulas.map(({ name }) => name);
    // Each text has its header, since a reader may join at any time.
    if (wire) return messageOf(formatHeader(names) + formatLine(time, values));
    const entries = names.map((name, i) => [name, values[i]] as const);
    return messageOf(Object.fromEntries(entries.filter(([, value]) => !Number.isNaN(value))));
  };
  return [
    valuesMessage(program.outputs, tick.outputs),
    valuesMessage(program.errors, tick.errors),
    mode && change
      ? messageOf({ mode: mode.number, label: mode.label, previous: change.previous?.number ?? null })
      : null,
  ];
}

export function statusOf(program: Program, { held, mode, errors, outputs }: Tick): NodeStatus {
  if (held) return { fill: "yellow", shape: "ring", text: `held back: ${held}` };
  if (mode) {
    const fill = mode.number === 0 ? "green" : mode.number < 0 ? "yellow" : "red";
    return { fill, shape: "dot", text: `mode ${mode.number}: ${mode.label}` };
  }
  const values = [...errors, ...outputs];
  const due = values.findIndex((value) => !Number.isNaN(value));
  const { name } = [...program.errors, ...program.outputs][due];
  return { fill: "green", shape: "dot", text: `${name} = ${Number(values[due].toPrecision(4))}` };
}
