// Runs Node-RED and Mosquitto under a steady load and then under overload. Usage: node dist/bench/soak.js [DURATION]
import { setTimeout as sleep } from "node:timers/promises";
import { connectAsync } from "mqtt";
import type { Health } from "../lib/engine/health.js";
import { formatDuration, parseDuration, SECOND } from "../lib/model/units.js";
import { loadSupport } from "./support.js";

const SENSORS = 250_000;
/** Each sensor reports once in this time. */
const INTERVAL = 10 * SECOND;
const PER_MESSAGE = 1000;
const QUERIES = [{ window: "10s" }, { window: "20s", k: 4 }, { window: "20s", frames: 4 }];
const SLIDE = 5 * SECOND;
const OVERLOAD = 3;
/** The windows have filled by then. */
const WARM_UP = 30 * SECOND;
const MB = 2 ** 20;

type Report = Health & { accepted: number; rejected: number; log: { bytes: number } };
interface Inbox<Payload> {
  all: { payload: Payload }[];
  next(wanted?: (message: { payload: Payload }) => boolean, timeout?: number): Promise<{ payload: Payload }>;
}
interface NodeRed {
  url: string;
  messages(id: "health"): Inbox<Report>;
  deploy(flow: object[]): Promise<void>;
  stop(): Promise<void>;
}
interface Sample {
  at: number;
  rss: number;
  delay: { p99: number; max: number };
  health: Report;
}
/** What this uses of test/support. */
interface Support {
  startMosquitto(): Promise<{ port: number; url: string; stop(): Promise<void> }>;
  startNodeRed(options: object): Promise<NodeRed>;
  mqttIn(id: string, port: number, topic: string, more: object): object[];
  connected(red: NodeRed): Promise<unknown>;
  vitalsOf(red: NodeRed): Promise<Pick<Sample, "rss" | "delay">>;
  vitalsNodes: object[];
  vitalsSettings: object;
}

function flowFor(support: Support, port: number, slide: number): object[] {
  const query = { type: "field-interpolator", index: "index", slide: `${slide}ms`, wires: [["union"]] };
  return [
    { id: "index", type: "field-index", extent: "0,0,10000,10000" },
    ...support.mqttIn("in", port, "sensors", { wires: [["adapter"]] }),
    { id: "adapter", type: "field-sensor-adapter", index: "index", wires: [[], [], ["health"]] },
    ...QUERIES.map((settings, i) => ({ id: `query${i}`, ...query, ...settings })),
    { id: "union", type: "field-grid-union", wires: [[]] },
    { id: "health", type: "helper" },
    ...support.vitalsNodes,
  ];
}

/** The sensors drift across the region. One reading in each message is too old, and has to be rejected. */
function messageOf(number: number): string {
  const now = Date.now();
  const readings = Array.from({ length: PER_MESSAGE }, (_, i) => {
    const sensor = (number * PER_MESSAGE + i) % SENSORS;
    const [x, y] = [0.7548776662, 0.5698402909].map((step) => Math.round((sensor * step * 1e4 + number / 10) % 1e4));
    return { id: `s${sensor}`, time: i === 0 ? now - 864e5 : now, x, y, value: (x + y) / 100 };
  });
  return JSON.stringify(readings);
}

const mean = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const total = ({ queries }: Report, count: "done" | "skipped"): number =>
  queries.reduce((sum, query) => sum + query[count], 0);

async function soak(duration: number): Promise<boolean> {
  const support = await loadSupport<Support>("mosquitto", "node-red", "flow", "live-site", "vitals");
  const broker = await support.startMosquitto();
  const red = await support.startNodeRed({
    flows: flowFor(support, broker.port, SLIDE),
    settings: support.vitalsSettings,
  });
  const client = await connectAsync(broker.url);
  const health = red.messages("health");
  let messages = 0;

  /** Feeds the flow, and meanwhile asks the editor for its flows. */
  async function run(
    length: number,
  ): Promise<{ samples: Sample[]; slowestAnswer: number; sent: number; last: Report }> {
    await support.connected(red);
    await sleep(SECOND);
    const [began, first] = [Date.now(), messages];
    const running = (): boolean => Date.now() - began < length;
    const samples: Sample[] = [];
    let slowestAnswer = 0;
    const feed = async (): Promise<void> => {
      while (running()) {
        await client.publishAsync("sensors", messageOf(messages++), { qos: 1 });
        await sleep(Math.max(0, began + ((messages - first) * PER_MESSAGE * INTERVAL) / SENSORS - Date.now()));
      }
    };
    const ask = async (): Promise<void> => {
      for (; running(); await sleep(200)) {
        const asked = performance.now();
        await (await fetch(`${red.url}/flows`)).json();
        slowestAnswer = Math.max(slowestAnswer, performance.now() - asked);
      }
    };
    const measure = async (): Promise<void> => {
      while (running()) {
        const { payload } = await health.next();
        samples.push({ at: Date.now() - began, ...(await support.vitalsOf(red)), health: payload });
      }
    };
    await Promise.all([feed(), ask(), measure()]);
    const sent = (messages - first) * PER_MESSAGE;
    await health.next(({ payload }) => payload.accepted + payload.rejected >= sent, 30 * SECOND).catch(() => {});
    return { samples, slowestAnswer, sent, last: health.all[health.all.length - 1].payload };
  }

  try {
    const steady = await run(duration * 0.8);
    const warm = steady.samples.filter(({ at }) => at >= WARM_UP);
    const frameTimes = QUERIES.map((_, i) => mean(warm.map(({ health }) => health.queries[i].frameTime ?? NaN)));
    // The queries wait for each other's tiles, so the slowest tells how long a round of maps takes. The
    // extra part keeps the overload above its aim when rounds get faster.
    const slide = Math.max(1, Math.round(Math.max(...frameTimes) / (OVERLOAD + 1)));
    await red.deploy(flowFor(support, broker.port, slide));
    const overload = await run(duration * 0.2);

    const third = Math.ceil(warm.length / 3);
    const trend = (read: (sample: Sample) => number): number[] =>
      [warm.slice(0, third), warm.slice(-third)].map((part) => mean(part.map(read)) / MB);
    const [rss, index, log] = [
      trend(({ rss }) => rss),
      trend(({ health }) => health.memory),
      trend(({ health }) => health.log.bytes),
    ];
    const row = (name: string, cell: (phase: typeof steady) => string | number): void =>
      console.log(`| ${name} | ${cell(steady)} | ${cell(overload)} |`);
    console.log(
      `| ${formatDuration(duration)}, ${SENSORS} simulated sensors | Slide ${formatDuration(SLIDE)} | Overload: slide ${slide}ms |\n| --- | --: | --: |`,
    );
    row("Readings sent", ({ sent }) => sent);
    row("Accepted + rejected", ({ last }) => `${last.accepted} + ${last.rejected}`);
    row("Windows mapped, skipped", ({ last }) => `${total(last, "done")}, ${total(last, "skipped")}`);
    row("Slowest answer of the editor (ms)", ({ slowestAnswer }) => slowestAnswer.toFixed(0));
    row("Event-loop delay, mean p99 (ms)", ({ samples }) => mean(samples.map(({ delay }) => delay.p99)).toFixed(0));
    row("Highest resident memory (MB)", ({ samples }) => (Math.max(...samples.map(({ rss }) => rss)) / MB).toFixed(0));
    console.log("\n| Steady load, MB | First third | Last third |\n| --- | --: | --: |");
    for (const [name, pair] of Object.entries({ "Resident memory": rss, Index: index, "Log on disk": log })) {
      console.log(`| ${name} | ${pair.map((size) => size.toFixed(0)).join(" | ")} |`);
    }
    console.log(`\nFrame times (ms): ${frameTimes.map(Math.round).join(", ")}\n`);

    const checks = {
      "sent = accepted + rejected": [steady, overload].every(
        ({ sent, last }) => sent === last.accepted + last.rejected,
      ),
      "memory is flat, within 15%": [rss, index].every(([early, late]) => late <= early * 1.15),
      "the overload was threefold": total(overload.last, "skipped") >= (OVERLOAD - 1) * total(overload.last, "done"),
      "the editor answers within a second": overload.slowestAnswer < SECOND,
    };
    for (const [name, holds] of Object.entries(checks)) console.log(`- ${holds ? "ok" : "FAILED"}: ${name}`);
    return Object.values(checks).every(Boolean);
  } finally {
    await client.endAsync();
    await red.stop();
    await broker.stop();
  }
}

const duration = parseDuration(process.argv[2] ?? "10min");
if (duration >= 2 * WARM_UP) void soak(duration).then((passed) => (process.exitCode = passed ? 0 : 1));
else {
  console.error("Give a duration of 1min or more, such as 10min");
  process.exitCode = 2;
}
