import assert from "node:assert/strict";
import mqtt from "mqtt";
import { Connection } from "../../dist/lib/distribute/connection.js";
import { Ingester } from "../../dist/lib/distribute/ingester.js";
import { announce } from "../../dist/lib/distribute/retention.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { readerSettings } from "../../dist/lib/ingest/settings.js";
import { runCli } from "../support/cli.mjs";
import { testEngine } from "../support/engine.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { ingestCommand, killServices, startIngester, startRedis } from "../support/redis.mjs";
import { assertSameBytes, END, scene } from "../support/scenes.mjs";
import { until } from "../support/wait.mjs";

const STREAM = "spatial-field:readings";
const readings = scene({ count: 6000, side: 32 }).map((reading, i) => ({ ...reading, id: `s${i}` }));

/** With `repeats` = all, a reading that counted twice would change the map. */
async function frameOf(readings) {
  const field = testEngine({ extent: "0,0,32,32", cell: 1, clock: "replay" });
  field.insert(readings);
  return field.evaluate({ window: "1min", repeats: "all" }, END).finally(field.close);
}

describe("spatial-field ingest", () => {
  let redis, broker, publisher;
  const publish = (payloads, qos = 1) =>
    Promise.all(payloads.map((payload) => publisher.publishAsync("sensors/a", JSON.stringify(payload), { qos })));
  const storedIds = async () => new Set((await redis.readings()).map(({ id }) => id));
  const stored = (count) => until(async () => (await storedIds()).size === count, `${count} readings`);
  /** Redis takes no writes from now on; resolves once `action` has made one wait. */
  async function blockWrites(action) {
    await redis.call("client", "PAUSE", 60_000, "WRITE");
    await action();
    // The write may wait behind the ingester's trimming, unread.
    await until(async () => / flags=b .*( qbuf=[1-9]|cmd=xadd)/.test(await redis.call("client", "LIST")));
  }

  beforeEach(async () => {
    [redis, broker] = await Promise.all([startRedis({ config: ["--appendfsync", "always"] }), startMosquitto()]);
    publisher = await mqtt.connectAsync(broker.url, { reconnectPeriod: 100 });
    publisher.on("error", () => {});
  });
  afterEach(async () => {
    await publisher.endAsync(true);
    await killServices();
    await Promise.all([redis.kill(), broker.stop()]);
  });

  it("shares the messages, reads them with the adapter's settings, and reports rejects", async () => {
    const flags = ["--value", "data.pm25", "--value-scale", 2, "--positions", "id,lon,lat\nroof,13.4,52.5"];
    const ingesters = await Promise.all([1, 2].map(() => startIngester(broker, redis.url, ...flags)));
    const payloads = Array.from({ length: 100 }, (_, i) => ({ id: "roof", time: END + i, data: { pm25: i } }));
    await publish([...payloads, { id: "roof", time: END, data: { pm25: "n/a" } }]);
    await until(async () => (await redis.readings()).length === 100);
    const expected = payloads.map(({ id, time }, i) => ({ id, time, lon: 13.4, lat: 52.5, value: 2 * i }));
    assert.deepEqual(
      (await redis.readings()).sort((a, b) => a.time - b.time),
      expected,
    );
    const ends = await Promise.all(ingesters.map((ingester) => ingester.stop()));
    for (const { status, stderr } of ends)
      assert.deepEqual([status, / 50 readings stored/.test(stderr)], [0, true], stderr);
    assert.match(ends.map(({ stderr }) => stderr).join(), /1 rejected as bad-value/);
  });

  it("loses nothing and counts nothing twice when one of two is killed in mid-stream", async () => {
    const [victim] = await Promise.all([1, 2].map(() => startIngester(broker, redis.url)));
    for (let from = 0; from < readings.length; from += 500) {
      await publish(readings.slice(from, from + 500));
      if (from === 2500) await victim.kill();
    }
    assert.ok((await storedIds()).size < readings.length);
    await startIngester(broker, redis.url);
    await stored(readings.length);
    assertSameBytes(await frameOf(await redis.readings()), await frameOf(readings));
  });

  it("acknowledges nothing before Redis has it; of that, a kill loses only QoS 0 and readings without a time", async () => {
    const ingester = await startIngester(broker, redis.url);
    await blockWrites(async () => {
      await publish([{ ...readings[0], id: "qos0" }], 0);
      await publish([...readings.slice(0, 100), { id: "timeless", x: 1, y: 1, value: 1 }]);
    });
    await ingester.kill();
    await redis.call("client", "UNPAUSE");
    assert.equal((await storedIds()).size, 0);
    const heir = await startIngester(broker, redis.url);
    await stored(100);
    assert.match((await heir.stop()).stderr, /1 rejected as resent.*\n.* 100 readings stored, from 101 messages/);

    const third = await startIngester(broker, redis.url);
    await publish([readings[100]]);
    await stored(101);
    assert.match((await third.stop()).stderr, / 1 readings stored, from 1 messages/, "the rest were acknowledged");
  });

  it("counts once what is stored, but killed before it is acknowledged", async () => {
    const ingester = await startIngester(broker, redis.url);
    const some = readings.slice(0, 200);
    // The whole batch is one message, and so one write.
    await blockWrites(() => publish([some]));
    ingester.signal("SIGSTOP");
    await redis.call("client", "UNPAUSE");
    await stored(200);
    await ingester.kill();
    await startIngester(broker, redis.url);
    await until(async () => (await redis.readings()).length === 400, "the broker to send them again");
    assertSameBytes(await frameOf(await redis.readings()), await frameOf(some));
  });

  it("loses nothing when Redis is killed in mid-stream, and resumes by itself", async () => {
    const ingester = await startIngester(broker, redis.url);
    for (let from = 0; from < readings.length; from += 500) {
      await publish(readings.slice(from, from + 500));
      if (from === 2000) await redis.kill();
      if (from === 4000) await redis.start();
    }
    await stored(readings.length);
    assertSameBytes(await frameOf(await redis.readings()), await frameOf(readings));
    assert.match(ingester.log(), /is away[^]*Redis is back/);
  });

  it("subscribes again to a broker that has restarted", async () => {
    const ingester = await startIngester(broker, redis.url);
    await broker.stop();
    await until(() => /cannot use the broker/.test(ingester.log()));
    broker = await startMosquitto({ port: broker.port });
    await until(() => /The broker is back/.test(ingester.log()));
    await publish(readings.slice(0, 10));
    await stored(10);
  });

  it("hands over its share with --retire", async () => {
    const [leaver] = await Promise.all(["a", "b"].map((name) => startIngester(broker, redis.url, "--name", name)));
    await leaver.stop();
    await publish(readings.slice(0, 100));
    await stored(50);
    assert.equal((await runCli(ingestCommand(broker, redis.url, "--name", "a", "--retire"))).status, 0);
    await publish(readings.slice(100, 200));
    await stored(200);
  });

  it("loses the share of one that stays away beyond its session, and nothing after", async () => {
    const [leaver] = await Promise.all([
      startIngester(broker, redis.url, "--session", "1s"),
      startIngester(broker, redis.url),
    ]);
    leaver.signal("SIGSTOP");
    await publish(readings.slice(0, 20));
    await stored(10);
    await leaver.kill();
    const pairs = [];
    const hasAll = (ids) => (some) => some.every(({ id }) => ids.has(id));
    // Of two messages the other gets only one, until the session is over.
    await until(async () => {
      pairs.push(readings.slice(20 + 2 * pairs.length).slice(0, 2));
      await publish(pairs.at(-1));
      return pairs.some(hasAll(await storedIds()));
    });
    await startIngester(broker, redis.url);
    await publish(readings.slice(-100));
    await until(async () => hasAll(await storedIds())(readings.slice(-100)));
    const ids = await storedIds();
    assert.equal(readings.slice(0, 20).filter(({ id }) => ids.has(id)).length, 10);
  });

  it("keeps 2,000,000 readings of QoS 0 for Redis, and counts the messages that it drops", async () => {
    const connection = await Connection.reach(new URL(redis.url));
    const options = {
      broker: new URL(broker.url),
      topic: ["sensors/#"],
      group: "a",
      clientId: "a",
      qos: 0,
      session: 0,
    };
    const ingester = new Ingester(connection, options, parseSettings(readerSettings, {}));
    try {
      await ingester.start();
      await redis.call("client", "PAUSE", 120_000, "WRITE");
      const ones = Array(100_000).fill(1);
      await publish(Array(22).fill({ x: ones, y: ones, value: ones }), 0);
      await until(() => ingester.messages === 22, "every message", 90_000);
    } finally {
      await redis.call("client", "UNPAUSE");
      await ingester.stop();
      connection.close();
    }
    assert.equal(ingester.stored, 2_000_000);
    assert.match(ingester.rejects.lines().join(), /^2 rejected as overflow/);
  });

  it("ends with the cause when Redis is full, and leaves the messages with the broker", async () => {
    const ingester = await startIngester(broker, redis.url);
    await redis.call("config", "SET", "maxmemory", 1);
    await publish(readings.slice(0, 10));
    const { status, stderr } = await ingester.finished;
    assert.equal(status, 1);
    assert.match(stderr, /Redis refused the readings: OOM/);
    await redis.call("config", "SET", "maxmemory", 0);
    await startIngester(broker, redis.url);
    await stored(10);
  });

  it("trims the stream to an hour, to what an index needs, or to --retention", async () => {
    const now = Date.now();
    for (const minutes of [90, 50, 20, 8, 1])
      await redis.call("xadd", STREAM, `${now - minutes * 60_000}-0`, "batch", "");
    const length = (count) => until(async () => (await redis.call("xlen", STREAM)) === count, `${count} entries`);
    await startIngester(broker, redis.url);
    await length(4);
    const client = { zadd: (...words) => redis.call("zadd", ...words) };
    await announce(client, "hold", 20 * 60_000);
    await announce(client, "window", 10 * 60_000);
    await announce(client, "window", 60_000);
    await length(3);
    await startIngester(broker, redis.url, "--retention", "5min");
    await length(1);
  });
});
