// PILOTS: the rate of a replay, the cost of a tick over a long run, and selection by place. Times are CPU time.
import { Application } from "../lib/pilots/application.js";
import { replay } from "../lib/pilots/clocks.js";
import type { InputsOptions } from "../lib/pilots/inputs.js";
import { compileProgram } from "../lib/pilots/program.js";
import { everywhere, setRange, X, Y } from "../lib/pilots/space-time.js";
import { formatLine, WireReader } from "../lib/pilots/wire.js";
import { parseSettings } from "../lib/settings/declare.js";
import { pilotsSettings } from "../lib/settings/pilots.js";
import { printTable } from "./measure.js";

const START = Date.UTC(2024, 4, 1);
const TWICE = "program twice; inputs a, b (t) using closest(t); errors e: b - 2 * a at every 1 sec;";
const SIGNATURES = "signatures s0: e = 0; s1(K): e = 2 * t + K; s2(K): e = -2 * t + K; s3(K): e = K, abs(K) > 20;";
const BY_PLACE = (methods: string): string => `program p; inputs v (x, y, t) using ${methods}; outputs v; end`;

function microseconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

function start(text: string, settings: object, options?: InputsOptions): Application {
  return new Application(compileProgram(text), parseSettings(pilotsSettings, settings), options);
}

const whole = (number: number): string => Math.round(number).toLocaleString("en");

/** As the command does it: reads both streams as text, then ticks and writes each line. */
function replayRow(name: string, text: string, ticks: number): string[] {
  const application = start(text, { omega: 10 }, { allAtOnce: true });
  const streams = ["a", "b"].map((input, i) => {
    const lines = Array.from({ length: ticks }, (_, n) => formatLine(START + n * 1000, [(i + 1) * n]));
    return Buffer.from(`#${input}\r\n${lines.join("")}`);
  });
  const reading = microseconds(() => {
    const reader = new WireReader(application.inputs, console.error);
    for (const bytes of streams) {
      for (let at = 0; at < bytes.length; at += 65_536) reader.write(bytes.subarray(at, at + 65_536));
    }
  });
  let lines = 0;
  const ticking = microseconds(() => {
    for (const { time, errors } of replay(application, true)) if (formatLine(time, errors).endsWith(":0\r\n")) lines++;
  });
  if (lines !== ticks) throw new Error(`${lines} of ${ticks} ticks were right`);
  return [name, whole(ticks), whole((1e6 * ticks) / ticking), whole((1e6 * ticks) / (reading + ticking))];
}

/** Samples come and expire between ticks, as on the live clock. */
function longRun(): string[][] {
  const PART = 200_000;
  const application = start(`${TWICE} end`, {});
  application.start(START);
  return [0, 1, 2, 3, 4].map((part) => {
    const cost = microseconds(() => {
      for (let n = 0; n < PART; n++) {
        application.inputs.add({ names: ["a", "b"], values: [n, 2 * n], span: everywhere(application.next) });
        application.tick();
      }
    });
    return [`${whole(part * PART)} to ${whole((part + 1) * PART)}`, (cost / PART).toFixed(1)];
  });
}

function placeRow(methods: string, places: number, records: number): string[] {
  const TICKS = 10_000;
  const application = start(BY_PLACE(methods), { keep: "7d" });
  const { inputs } = application;
  // An even scatter over the unit square.
  const spot = (n: number): number[] => [(n * 0.754877666) % 1, (n * 0.569840291) % 1];
  for (let n = 0; n < records; n++) {
    const span = everywhere(START + Math.floor(n / places) * 10_000);
    for (const axis of [X, Y]) setRange(span, axis, spot(n % places)[axis]);
    inputs.add({ names: ["v"], values: [n], span });
  }
  application.start(START);
  const cost = microseconds(() => {
    for (let n = 0; n < TICKS; n++) {
      inputs.add({ names: ["x", "y"], values: spot(n + 0.5), span: everywhere(application.next) });
      if (application.tick().held) throw new Error("a tick had no value");
    }
  });
  return [`\`${methods}\``, whole(records), whole(places), (cost / TICKS).toFixed(1)];
}

printTable(
  ["Replay", "Ticks", "Ticks/s", "Ticks/s, with reading"],
  [
    replayRow("twice", `${TWICE} end`, 100_000),
    replayRow("twice", `${TWICE} end`, 500_000),
    replayRow("twice, four signatures, omega 10", `${TWICE} ${SIGNATURES} end`, 100_000),
  ],
);
printTable(["Ticks of a long run", "µs a tick, with storing"], longRun());
printTable(
  ["Selection", "Records", "Places", "µs a tick"],
  [
    placeRow("euclidean(x, y), closest(t)", 1000, 1000),
    placeRow("euclidean(x, y), closest(t)", 100_000, 100_000),
    placeRow("euclidean(x, y), closest(t)", 100, 100_000),
    placeRow("closest(t), interpolate(x, y, 4)", 100_000, 100_000),
    placeRow("closest(t), interpolate(x, y, 4)", 100, 100_000),
  ],
);
