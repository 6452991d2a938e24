import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import mqtt from "mqtt";
import { valuesOf } from "../support/engine.mjs";
import { lastDay, liveFlow, logFiles, logged, nextFrame, subscribed } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { findProgram } from "../support/program.mjs";
import { vitalsOf, vitalsSettings } from "../support/vitals.mjs";
import { until } from "../support/wait.mjs";

const DAY = 86_400_000;

describe("faults around Node-RED", () => {
  let broker, red;
  const flow = (changes) => liveFlow(broker.port, changes);

  before(async () => {
    broker = await startMosquitto();
    red = await startNodeRed({ flows: flow(), settings: { ...vitalsSettings, mqttReconnectTime: 200 } });
  });
  beforeEach(async () => {
    red.send("adapter", { reset: true });
    await nextFrame(red, ({ readings }) => readings === 0);
  });
  after(() => Promise.all([red?.stop(), broker?.stop()]));

  async function publish(readings) {
    const client = await mqtt.connectAsync(broker.url);
    await subscribed(red, client);
    await client.publishAsync("sensors/all", JSON.stringify(readings), { qos: 1 });
    await client.endAsync();
  }
  const holding = (count) => nextFrame(red, ({ readings }) => readings === count);

  it("maps through a broker's restart, counts a second delivery once, and rejects a stale backlog whole", async () => {
    const [before, backlog] = [lastDay(50, 1), lastDay(20, 2)];
    await publish(before);
    await holding(50);
    await broker.stop();
    await red.statuses("in").next(({ fill }) => fill !== "green");
    await holding(50);
    broker = await startMosquitto({ port: broker.port });
    const stale = { id: "old", time: Date.now() - 2 * DAY, lon: 13.5, lat: 52.5, value: 1 };
    await publish([...before, ...backlog, stale]);
    const { payload } = await red.messages("rejects").next();
    assert.deepEqual([payload.code, payload.reading], ["too-old", stale]);
    assert.equal((await nextFrame(red)).readings, 70);
  });

  it("replaces a worker that is killed in mid-frame, and does its tiles again", async () => {
    const func = "if (msg.parts.index === 0 && msg.payload.header.readings === 1000) return { kill: true };";
    const query = { k: "all", slide: "1000d", wires: [["killer"]] };
    await red.deploy([
      ...flow({ index: { size: 256 }, query }),
      { id: "killer", type: "function", func, wires: [["vitals"]] },
    ]);
    red.send("adapter", { payload: lastDay(1000) });
    await red.statuses("adapter").next(({ text }) => /^1,000 readings/.test(text));
    const from = Date.now();
    red.send("query", {});
    assert.equal((await red.messages("vitals-out").next()).payload.killed, 1);
    const frame = await nextFrame(red, undefined, from);
    assert.ok(valuesOf(frame).every((value) => value > 0 && value < 1));
    assert.equal((await vitalsOf(red)).threads, 1);
    assert.doesNotMatch(red.log(), /\[error\] \[field/);
    await red.deploy(flow());
  });

  it("neither floods nor stalls when the wall clock jumps, and has its window when it is set right", async () => {
    red.send("adapter", { payload: lastDay(50) });
    await holding(50);
    for (const jump of [365 * DAY, -20 * 365 * DAY]) {
      await vitalsOf(red, { jump });
      const near = ({ end }) => Math.abs(end - Date.now() - jump) < DAY;
      for (let frames = 0; frames < 2; frames++) await nextFrame(red, near, -Infinity);
      await vitalsOf(red, { jump: -jump });
      await holding(50);
    }
    const offsets = red.messages("out").all.map(({ payload }) => Math.round((payload.end - Date.now()) / DAY) + 0);
    assert.deepEqual(new Set(offsets), new Set([0, 365, -20 * 365]));
  });

  it("refuses readings past its memory limit, skips windows when behind, and counts both", async () => {
    await red.deploy(flow({ index: { memory: "1MB", size: 256 }, query: { slide: "10ms" } }));
    red.send("adapter", { payload: lastDay(12_000) });
    const refused = () => red.messages("rejects").all.filter(({ payload }) => payload.code === "memory-full").length;
    const { readings } = await nextFrame(red, ({ readings }) => readings + refused() === 12_000);
    assert.ok(readings > 1000 && readings < 12_000, `${readings} were taken`);
    await red.statuses("query").next(({ text }) => /\d+ skipped/.test(text));
    await red.deploy(flow());
  });

  // A limit on the size of files fails a write part-way, as a full disk does, and needs no privileges.
  it("shows a full disk, goes on mapping, and catches up when there is room", async () => {
    const limitFiles = (size) => execFileSync(findProgram("prlimit"), [`--pid=${red.pid()}`, `--fsize=${size}:`]);
    limitFiles(1000);
    red.send("adapter", { payload: lastDay(500) });
    // Any message brings the status up to date.
    const status = () => (red.send("adapter", { payload: [] }), red.statuses("adapter").all.at(-1));
    await until(() => status().fill === "red" && /^disk full/.test(status().text));
    await holding(500);
    limitFiles("unlimited");
    await until(() => status().fill === "green" && logged(red) === 500);
    await red.kill();
    await red.restart();
    assert.equal((await nextFrame(red)).readings, 500);
  });

  it("loses two records of four to a flipped bit and a torn tail, and warns of each", async () => {
    for (const seed of [1, 2, 3, 4]) {
      red.send("adapter", { payload: lastDay(300, seed) });
      await holding(300 * seed);
      await until(() => logged(red) === 300 * seed);
    }
    await red.kill();
    const [path] = logFiles(red);
    const bytes = readFileSync(path);
    bytes[(3 * bytes.length) >> 3] ^= 4;
    writeFileSync(path, bytes.subarray(0, -10));
    await red.restart();
    assert.equal((await nextFrame(red)).readings, 600);
    for (const warning of [/\[warn\].*torn tail/, /\[warn\].*is damaged/]) assert.match(red.log(), warning);
  });
});
