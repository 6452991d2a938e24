import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Connection } from "../../dist/lib/distribute/connection.js";
import { TILES } from "../../dist/lib/distribute/keys.js";
import { RemoteExecutor } from "../../dist/lib/distribute/remote-executor.js";
import { TileQueue } from "../../dist/lib/distribute/tile-queue.js";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { inline, testEngine } from "../support/engine.mjs";
import { killServices, startRedis, startWorker } from "../support/redis.mjs";
import { assertSameBytes, END, scene } from "../support/scenes.mjs";
import { until } from "../support/wait.mjs";

const SIDE = 128;
const KRIGING = { method: "kriging", bands: "value,sd,distance,age" };
/** Long enough a tile to be caught in the middle of it. */
const HEAVY = { k: 200, power: 2.7 };
const dense = scene({ count: 30_000, side: SIDE, ids: 5000 });
const sparse = scene({ layout: "road", count: 150, side: SIDE });

describe("tiles through Redis", () => {
  let redis, connection, executor, heavy;

  async function frame(readings, query, on) {
    const region = { extent: [0, 0, SIDE, SIDE], cell: 1, clock: "replay" };
    const field = testEngine(region, { executor: { ...inline, run: (job, order) => on.run(job, order) } });
    field.insert(readings);
    return field.evaluate({ window: "1min", bands: "value,distance,age", ...query }, END).finally(field.close);
  }
  /** With a patience, an executor never computes a tile itself. */
  async function connect(patience) {
    connection = await Connection.reach(new URL(redis.url));
    executor = new RemoteExecutor(connection, { threads: 1, patience });
    await executor.started;
  }
  const active = () => connection.redis.llen(`spatial-field:${TILES}:active`);

  before(async () => (heavy = await frame(dense, HEAVY, inline)));
  afterEach(async () => {
    await executor?.close();
    connection?.close();
    await killServices();
    await redis.kill();
  });
  beforeEach(async () => {
    redis = await startRedis();
  });

  it("gives the bytes of local frames, and leaves nothing that does not expire", async () => {
    const workers = await Promise.all([startWorker(redis.url), startWorker(redis.url)]);
    await connect(30_000);
    let frames = 0;
    for (const readings of [dense, sparse]) {
      for (const method of [{}, KRIGING]) {
        for (const query of [method, { ...method, radius: 6 }]) {
          assertSameBytes(await frame(readings, query, executor), await frame(readings, query, inline));
          frames++;
        }
      }
    }
    const done = await Promise.all(
      workers.map(async (w) => Number(/after (\d+) tiles/.exec((await w.stop()).stderr)[1])),
    );
    assert.ok(done[0] > 0 && done[1] > 0 && done[0] + done[1] >= 16 * frames, `the workers did ${done}`);
    const lasting = [];
    for (const key of await connection.redis.keys("*"))
      if ((await connection.redis.pttl(key)) === -1) lasting.push(key);
    assert.deepEqual(
      lasting.filter((key) => !/:(meta|id|events|marker|stalled)$/.test(key)),
      [],
    );
  });

  it("writes the same files with --redis as without", async () => {
    await startWorker(redis.url);
    const folder = scratchFolder();
    const file = join(folder, "readings.json");
    writeFileSync(file, JSON.stringify(dense.slice(0, 3000)));
    const outputs = [];
    for (const [name, ...flags] of [["local"], ["remote", "--redis", redis.url]]) {
      const out = join(folder, name);
      const options = ["--window", "30s", "--size", 100, "--format", "geotiff", "--threads", 1, "--out", out];
      const { status, stderr } = await runCli(["raster", file, ...options, ...flags]);
      assert.equal(status, 0, stderr);
      outputs.push(readdirSync(out).map((name) => [name, readFileSync(join(out, name))]));
    }
    assert.equal(outputs[0].length, 2);
    assert.deepEqual(outputs[1], outputs[0]);
    assert.ok(Number(await redis.call("get", `spatial-field:${TILES}:id`)) >= 32);
  });

  it("hands the tile of a worker that is killed to another, within seconds", async () => {
    const victim = await startWorker(redis.url);
    await connect(30_000);
    const coming = frame(dense, HEAVY, executor);
    // Frozen first, so that it is certain to die with a tile in hand.
    await until(async () => {
      victim.signal("SIGSTOP");
      return (await active()) > 0 || void victim.signal("SIGCONT");
    });
    const heir = await startWorker(redis.url);
    await victim.kill();
    await until(() => /lost its worker/.test(heir.log()), "the tile to be queued again");
    assertSameBytes(await coming, heavy);
  });

  for (const empty of [false, true]) {
    it(`finishes a frame across a restart of Redis ${empty ? "that loses everything" : "from its file"}`, async () => {
      const worker = await startWorker(redis.url);
      await connect(30_000);
      let finished = false;
      const coming = frame(dense, HEAVY, executor).finally(() => (finished = true));
      await until(active);
      await redis.kill();
      await until(() => /is away/.test(executor.problem) && /is away/.test(worker.log()));
      assert.ok(!finished);
      await redis.start({ empty });
      assertSameBytes(await coming, heavy);
      assert.match(worker.log(), /Redis is back/);
    });
  }

  it("fails a whole frame when no worker comes back in time", async () => {
    const worker = await startWorker(redis.url);
    await connect(500);
    const failing = assert.rejects(frame(dense, HEAVY, executor), /no workers at .*start "spatial-field worker/);
    await until(active);
    await worker.kill();
    await failing;
  });

  it("without a patience, finishes the frame itself when the last worker falls silent", async () => {
    const worker = await startWorker(redis.url);
    await connect();
    const coming = frame(dense, HEAVY, executor);
    await until(active);
    // As when its machine loses power: the connections stay open.
    worker.signal("SIGSTOP");
    assertSameBytes(await coming, heavy);
    assert.match(executor.problem, /no workers/);
  });

  it("reports an order that a worker cannot do, and counts only its own database's workers", async () => {
    await Promise.all([startWorker(redis.url), startWorker(`${redis.url}/3`)]);
    await connect(30_000);
    assert.equal(executor.workers, 1);
    const queue = await TileQueue.open(connection);
    const order = queue.order({ id: "junk", bytes: Buffer.from("junk") });
    await assert.rejects(
      order.finally(() => queue.close()),
      /the workers could not compute a tile: .*deserialize/,
    );
  });
});
