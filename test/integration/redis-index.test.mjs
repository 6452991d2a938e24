import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import mqtt from "mqtt";
import { TILES } from "../../dist/lib/distribute/keys.js";
import { testEngine } from "../support/engine.mjs";
import { chain, sink } from "../support/flow.mjs";
import { lastDay, nextFrame } from "../support/live-site.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { killServices, startIngester, startRedis, startWorker } from "../support/redis.mjs";
import { assertSameBytes } from "../support/scenes.mjs";
import { until } from "../support/wait.mjs";

const REGION = { bounds: "13,52,14,53", size: 48 };
const QUERY = { window: "24h", slide: "500ms", repeats: "all" };

// The tests are steps of one story.
describe("an index with Redis, in Node-RED", () => {
  const [streamed, direct, late] = [lastDay(3000, 1), lastDay(500, 2), lastDay(700, 3)];
  const all = [...streamed, ...direct, ...late];
  let redis, broker, red, publisher, worker;

  const flow = (index, url = redis.url) => [
    {
      id: "index",
      type: "field-index",
      ...REGION,
      lateness: "500ms",
      threads: 1,
      credentials: { redis: url },
      ...index,
    },
    { id: "adapter", type: "field-sensor-adapter", index: "index" },
    ...chain(
      { id: "query", type: "field-interpolator", index: "index", ...QUERY },
      { id: "union", type: "field-grid-union" },
      sink("out"),
    ),
  ];
  const publish = (readings) =>
    Promise.all(readings.map((reading) => publisher.publishAsync("sensors/a", JSON.stringify(reading), { qos: 1 })));
  const status = (pattern) => red.statuses("query").next(({ text }) => pattern.test(text));
  const frames = () => red.messages("out").all.map(({ payload }) => payload);

  async function assertMaps(frame, readings, region) {
    const field = testEngine({ ...REGION, ...region, clock: "replay" });
    field.insert(readings);
    assertSameBytes(frame, await field.evaluate(QUERY, frame.end).finally(field.close));
  }
  /** Every frame from the action on has these readings, each once. Resolves to the last. */
  async function assertWholeAfter(action, count) {
    const before = frames().length;
    await action();
    const last = await nextFrame(red);
    assert.deepEqual(
      new Set(
        frames()
          .slice(before)
          .map(({ readings }) => readings),
      ),
      new Set([count]),
    );
    return last;
  }

  before(async () => {
    const config = ["--appendfsync", "always"];
    [redis, broker, red] = await Promise.all([
      startRedis({ password: "hunter2", config }),
      startMosquitto(),
      startNodeRed(),
    ]);
    publisher = await mqtt.connectAsync(broker.url);
    await startIngester(broker, redis.url);
  });
  after(async () => {
    await publisher?.endAsync(true);
    await killServices();
    await Promise.all([red?.stop(), redis?.kill(), broker?.stop()]);
  });

  it("fills its window from the stream before its first map, which it makes itself while there is no worker", async () => {
    await publish(streamed);
    await until(async () => (await redis.readings()).length === streamed.length);
    await assertMaps(await assertWholeAfter(() => red.deploy(flow()), streamed.length), streamed);
    await status(/3,000 readings.*no workers/);
    assert.match(red.log(), /no workers at .*start "spatial-field worker/);
    await until(async () => (await redis.call("zrange", "spatial-field:needs", 0, -1)).includes("window:86401000"));
  });

  it("takes an adapter's readings beside them, counts those of both once, and uses a worker that comes", async () => {
    worker = await startWorker(redis.url);
    await status(/1 worker$/);
    red.send("adapter", { payload: [...direct, ...streamed.slice(0, 200)] });
    await assertMaps(await nextFrame(red, ({ readings }) => readings >= 3500), [...streamed, ...direct]);
    assert.ok(Number(await redis.call("get", `spatial-field:${TILES}:id`)) > 0);
  });

  it("says so and makes no map while Redis is away, and resumes with what was sent meanwhile", async () => {
    await redis.kill();
    await status(/Redis is away/);
    await publish(late);
    await red.deploy([...flow(), ...chain({ id: "metronome", type: "inject", repeat: "0.5" }, sink("slides"))]);
    assert.doesNotMatch(red.log(), /Close timed out/, "a deploy does not wait for Redis");
    const before = frames().length;
    await status(/Redis is away/);
    await red.statuses("adapter").next(({ fill, text }) => fill === "red" && /Redis is away/.test(text));
    await red.messages("slides").take(3);
    assert.equal(frames().length, before);
    await assertMaps(await assertWholeAfter(redis.start, all.length), all);
    await status(/1 worker$/);
  });

  it("says so while Redis is silent", async () => {
    redis.signal("SIGSTOP");
    await status(/waiting for the stream/).finally(() => redis.signal("SIGCONT"));
    await status(/1 worker$/);
  });

  it("has each reading once after kill -9, from the stream and the pane log together", async () => {
    await red.kill();
    await assertMaps(await assertWholeAfter(red.restart, all.length), all);
  });

  it("has each reading once after a deploy, and after a new CRS with or without the pane log", async () => {
    await assertWholeAfter(() => red.deploy(flow()), all.length);
    const moved = { crs: "EPSG:25832" };
    await assertMaps(await assertWholeAfter(() => red.deploy(flow(moved)), all.length), all, moved);
    await assertWholeAfter(() => red.deploy(flow({ crs: "EPSG:3035", persist: false })), all.length);
  });

  it("replays the stream on the replay clock", async () => {
    const replay = flow({ clock: "replay", lateness: "1d" }).map((node) =>
      node.id === "query" ? { ...node, window: "48h", slide: "24h" } : node,
    );
    await red.deploy(replay);
    await red.statuses("query").next(({ text }) => /a map every 1d; 1 worker$/.test(text));
    red.send("adapter", { complete: true });
    await nextFrame(red, ({ readings }) => readings === streamed.length + late.length);
  });

  it("keeps the password out of the flows and the logs, even if it is wrong or mistyped", async () => {
    await red.deploy(flow({}, redis.url.replace("hunter2", "hunter3")));
    await status(/refuses the login/);
    const exported = await (await fetch(`${red.editorUrl}flows`)).text();
    const files = ["flows.json", "flows_cred.json"].map((name) => readFileSync(join(red.userDir, name), "utf8"));
    await red.deploy(flow({}, "reds://:hunter4@127.0.0.1"));
    await status(/redis: must be a URL/);
    const statuses = JSON.stringify(["index", "query"].map((id) => red.statuses(id).all));
    for (const text of [exported, ...files, statuses, red.log(), worker.log()]) assert.doesNotMatch(text, /hunter/);
  });

  it("goes on alone, and leaves no connection, when the setting is emptied", async () => {
    await killServices();
    await red.deploy(flow({}, ""));
    red.send("adapter", { payload: direct });
    await nextFrame(red, ({ readings }) => readings === direct.length);
    await until(async () => (await redis.call("client", "LIST")).trim().split("\n").length === 1);
  });
});
