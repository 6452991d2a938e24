import { readFileSync } from "node:fs";
import { Application } from "../../dist/lib/pilots/application.js";
import { replay } from "../../dist/lib/pilots/clocks.js";
import { compileProgram } from "../../dist/lib/pilots/program.js";
import { WireReader } from "../../dist/lib/pilots/wire.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { pilotsSettings } from "../../dist/lib/settings/pilots.js";

export const applicationOf = (text, settings = {}, options) =>
  new Application(compileProgram(text), parseSettings(pilotsSettings, settings), options);

/** A wire-format stream of rows of a time in seconds and values. */
export const streamOf = (names, rows) =>
  `#${names}\r\n${rows.map(([time, ...values]) => `:${time}:${values}\r\n`).join("")}\r\n`;

/** Stores a stream; a bad line throws. */
export function feed({ inputs }, text) {
  const reader = new WireReader(inputs, (problem) => {
    throw new Error(problem);
  });
  reader.write(text);
  reader.flush();
}

/** A tick as `{ time, held, ...values }`, with its time in seconds and without the values that it lacks. */
export function rowOf({ program }, { time, outputs, errors, held }) {
  const values = [...outputs, ...errors];
  const named = [...program.outputs, ...program.errors].map(({ name }, i) => [name, values[i]]);
  const present = named.filter(([, value]) => !Number.isNaN(value));
  return { time: time / 1000, ...Object.fromEntries(present), ...(held && { held }) };
}

/** Replays streams, and gives a row for each tick. `from` and `to` are seconds. */
export function run(text, streams, { from, to, ...settings } = {}) {
  const application = applicationOf(text, settings);
  for (const stream of streams) feed(application, stream);
  const range = { from: from && from * 1000, to: to && to * 1000 };
  return Array.from(replay(application, true, range), (tick) => rowOf(application, tick));
}

/** The rows of a wire-format text that has no places, each as `{ time, ...values }`. */
export function rowsIn(text) {
  const [header, ...lines] = text.split(/\r?\n/).filter(Boolean);
  const names = header.slice(1).split(",");
  return lines.map((line) => {
    const [, time, cells] = line.split(":");
    const values = cells.split(",").flatMap((cell, i) => (cell === "" ? [] : [[names[i], Number(cell)]]));
    return { time, ...Object.fromEntries(values) };
  });
}

/** b should be twice a. */
export const DOUBLE = `program double;
  inputs a, b (t) using closest(t);
  outputs sum: a + b at every 1 sec;
  errors e: b - 2 * a;
end`;

export const MANUAL = readFileSync(new URL("../../docs/pilots.md", import.meta.url), "utf8");

export const programInManual = (name) => new RegExp(`program ${name};[^]*?end;`).exec(MANUAL)[0];
