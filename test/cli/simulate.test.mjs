import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Aedes } from "aedes";
import { parse } from "csv-parse/sync";
import { createSimulator } from "../../dist/lib/simulate/simulator.js";
import { runCli, scratchFolder, startCli } from "../support/cli.mjs";
import { freePort, Inbox, until } from "../support/wait.mjs";

const START = Date.UTC(2025, 0, 1);

describe("spatial-field simulate", () => {
  it("writes the library's readings as CSV, to stdout or a file", async () => {
    const args = ["simulate", "--bounds", "-71.2,42.3,-71,42.4", "--sensors", 30];
    const { status, stdout, stderr } = await runCli(args);
    const rows = parse(stdout, { columns: true, cast: true }).map((row) => ({ ...row, time: Date.parse(row.time) }));
    assert.deepEqual(rows, createSimulator({ bounds: args[2], sensors: 30 }, START).read(START + 300_000));
    assert.deepEqual([status, stderr], [0, "900 simulated readings\n"]);

    const out = join(scratchFolder(), "cars.csv");
    assert.equal((await runCli([...args, "--out", out])).stdout, "");
    assert.equal(readFileSync(out, "utf8"), stdout);
  });

  it("writes a plan's columns, and a sensor type as text", async () => {
    const args = ["--extent", "0,0,9,9", "--sensor-type", '=a,"b"', "--start", "2020-02-03", "--duration", "1s"];
    const [header, row] = parse((await runCli(["simulate", ...args])).stdout);
    assert.deepEqual(header, ["id", "time", "x", "y", "value", "sensorType"]);
    assert.match(row[1], /^2020-02-03T00:00:00/);
    assert.equal(row[5], `'=a,"b"`);
  });

  it("says when no broker answers, and never shows its password", async () => {
    const host = `127.0.0.1:${await freePort()}`;
    for (const [url, message] of [
      [
        `mqtt://me:secret@${host}`,
        /^spatial-field: cannot connect to the broker at 127.0.0.1:\d+: .*ECONNREFUSED.*\n$/,
      ],
      [`mqt://me:secret@${host}`, /^spatial-field: --broker: must be a URL/],
    ]) {
      const { status, stderr } = await runCli(["simulate", "--broker", url]);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /secret/);
      assert.equal(status, 1);
    }
  });

  describe("with a broker", () => {
    let broker, server, inbox, args;

    beforeEach(async () => {
      broker = await Aedes.createBroker();
      inbox = new Inbox("published messages");
      broker.on(
        "publish",
        ({ topic, payload }, client) => client && inbox.all.push({ topic, payload: JSON.parse(payload) }),
      );
      server = createServer(broker.handle).listen(0, "127.0.0.1");
      await once(server, "listening");
      args = ["simulate", "--broker", `mqtt://127.0.0.1:${server.address().port}`];
    });
    afterEach(() => {
      broker.close();
      server.close();
    });

    for (const [qos, batch] of [
      [0, 1],
      [1, 700],
    ]) {
      it(`publishes every reading of a past period at QoS ${qos} in batches of ${batch}`, async () => {
        const more = ["--start", "2025-01-01", "--duration", "20s", "--qos", qos, "--batch", batch, "--topic", "a/b"];
        const { status, stderr } = await runCli([...args, ...more]);
        assert.match(stderr, /^Publishing .* on a\/b\n4000 simulated readings\n$/);
        assert.equal(status, 0);
        await until(() => inbox.all.length === Math.ceil(4000 / batch));
        assert.deepEqual(
          inbox.all.flatMap(({ payload }) => payload),
          createSimulator({}, START).read(START + 20_000),
        );
        assert.equal(inbox.all[0].topic, "a/b");
      });
    }

    it("publishes in real time until Ctrl-C", async () => {
      const before = Date.now();
      const { child, finished } = startCli(args);
      const { payload } = (await inbox.take(50)).at(-1);
      assert.ok(payload.time > before && payload.time <= Date.now());
      child.kill("SIGINT");
      const { status, stderr } = await finished;
      assert.match(stderr, /\n\d+ simulated readings\n$/);
      assert.equal(status, 0);
    });

    it("says when the broker goes away", async () => {
      const { finished } = startCli(args);
      await inbox.next();
      broker.close();
      const { status, stderr } = await finished;
      assert.match(stderr, /\nspatial-field: lost the broker at 127.0.0.1:\d+: .*\n$/);
      assert.equal(status, 1);
    });
  });
});
