import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import mqtt from "mqtt";
import { connected, lastDay, liveFlow, logFiles, nextFrame } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { findProgram } from "../support/program.mjs";
import { vitalsOf, vitalsSettings } from "../support/vitals.mjs";
import { until } from "../support/wait.mjs";

describe("faults around Node-RED", () => {
  let broker, red;
  const flow = (changes) => liveFlow(broker.port, changes);

  before(async () => {
    broker = await startMosquitto();
    red = await startNodeRed({ flows: flow(), settings: { ...vitalsSettings, mqttReconnectTime: 200 } });
    await connected(red);
  });
  beforeEach(async () => {
    red.send("adapter", { reset: true });
    await nextFrame(red, ({ readings }) => readings === 0);
  });
  after(() => Promise.all([red?.stop(), broker?.stop()]));

  async function publish(readings, options) {
    const client = await mqtt.connectAsync(broker.url);
    await client.publishAsync("sensors/all", JSON.stringify(readings), { qos: 1, ...options });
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
    const stale = { id: "old", time: Date.now() - 2 * 86_400_000, lon: 13.5, lat: 52.5, value: 1 };
    await publish([...before, ...backlog, stale], { retain: true });
    const { payload } = await red.messages("rejects").next();
    assert.deepEqual([payload.code, payload.reading], ["too-old", stale]);
    assert.equal((await nextFrame(red)).readings, 70);
    await broker.stop();
    broker = await startMosquitto({ port: broker.port });
    await until(() => red.statuses("in").all.at(-1).fill === "green");
  });

  it("replaces a worker that is killed in mid-frame, and does its tiles again", async () => {
    await red.deploy(flow({ index: { size: 256 }, query: { k: "all", slide: "1000d", centre: "middle" } }));
    const time = Date.now() - 43_200_000;
    red.send("adapter", { payload: lastDay(3000).map((reading) => ({ ...reading, time, value: 7 })) });
    await red.statuses("adapter").next(({ text }) => /^3,000 readings/.test(text));
    const from = Date.now();
    red.send("query", {});
    await sleep(150);
    assert.equal((await vitalsOf(red, { kill: true })).killed, 1);
    assert.ok(!red.messages("out").all.some(({ payload }) => payload.end >= from), "the frame was already out");
    const { bands } = await nextFrame(red, undefined, from);
    assert.deepEqual(new Set(new Float32Array(new Uint8Array(bands.value).buffer)), new Set([7]));
    assert.equal((await vitalsOf(red)).threads, 1);
    await red.deploy(flow());
  });

  // A limit on the size of files fails a write part-way, as a full disk does, and needs no privileges.
  it("shows a full disk, goes on mapping, and catches up when there is room", async () => {
    const limitFiles = (size) => execFileSync(findProgram("prlimit"), [`--pid=${red.pid()}`, `--fsize=${size}:`]);
    limitFiles(1000);
    red.send("adapter", { payload: lastDay(500) });
    await red.statuses("adapter").next(({ fill, text }) => fill === "red" && /disk full/.test(text));
    await holding(500);
    limitFiles("unlimited");
    await red.messages("health").next(({ payload: { log } }) => !log.problem && log.bytes > 10_000);
    await red.kill();
    await red.restart();
    assert.equal((await nextFrame(red)).readings, 500);
  });

  const damages = {
    "torn tail": (path) => truncateSync(path, statSync(path).size - 10),
    "is damaged": (path) => {
      const bytes = readFileSync(path);
      bytes[bytes.length >> 1] ^= 4;
      writeFileSync(path, bytes);
    },
  };
  for (const [warning, damage] of Object.entries(damages)) {
    it(`loses one record of three, and warns "${warning}"`, async () => {
      for (const seed of [1, 2, 3]) red.send("adapter", { payload: lastDay(300, seed) });
      await holding(900);
      await sleep(1000);
      await red.kill();
      damage(logFiles(red)[0]);
      await red.restart();
      assert.equal((await nextFrame(red)).readings, 600);
      assert.match(red.log(), new RegExp(`\\[warn\\].*${warning}`));
    });
  }
});
