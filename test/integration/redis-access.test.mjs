import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import mqtt from "mqtt";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { findProgram } from "../support/program.mjs";
import { ingestCommand, killServices, startRedis, startService, startWorker } from "../support/redis.mjs";
import { freePort, until } from "../support/wait.mjs";

const PASSWORD = "hunter2/%@: é";

describe("access to Redis", () => {
  const folder = scratchFolder();
  const [file, key, certificate] = ["readings.csv", "key.pem", "certificate.pem"].map((name) => join(folder, name));
  const raster = ["raster", file, "--size", 4, "--format", "asc", "--threads", 1];
  let redis, secure;

  async function refused(words, message) {
    const { status, stderr } = await runCli(words);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.match(stderr, /^spatial-field: .*\n$/);
    assert.doesNotMatch(stderr, /hunter/);
  }

  before(async () => {
    writeFileSync(file, "x,y,value\n0,0,1\n900,900,2\n");
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
    execFileSync(findProgram("openssl"), [...request, "-keyout", key, "-out", certificate], { stdio: "pipe" });
    const port = await freePort();
    secure = `rediss://127.0.0.1:${port}`;
    const tls = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"];
    redis = await startRedis({ password: PASSWORD, config: tls });
  });
  afterEach(killServices);
  after(() => redis.kill());

  it("works over TLS, with the password in the environment", async () => {
    const env = { REDIS_PASSWORD: PASSWORD, NODE_EXTRA_CA_CERTS: certificate };
    await startWorker(secure, env);
    const remote = await runCli([...raster, "--redis", secure], { env: { ...process.env, ...env } });
    assert.equal(remote.status, 0, remote.stderr);
    assert.equal(remote.stdout, (await runCli(raster)).stdout);
  });

  it("reads a broker over TLS, with its password in the environment", async () => {
    const passwords = join(folder, "passwords");
    execFileSync(findProgram("mosquitto_passwd"), ["-c", "-b", passwords, "me", PASSWORD]);
    const tls = [`certfile ${certificate}`, `keyfile ${key}`];
    // Started by root, Mosquitto would otherwise become a user who cannot read these files.
    const broker = await startMosquitto({ config: [...tls, `password_file ${passwords}`, "user root"] });
    const url = `mqtts://me@127.0.0.1:${broker.port}`;
    const env = { MQTT_PASSWORD: PASSWORD, NODE_EXTRA_CA_CERTS: certificate };
    try {
      const ingester = await startService(ingestCommand({ url }, redis.url), /Reading sensors/, env);
      const publisher = await mqtt.connectAsync(url.replace("me@", ""), { ca: readFileSync(certificate) });
      await publisher.publishAsync("sensors/a", '{"x":1,"y":2,"value":3}', { qos: 1 }).finally(() => publisher.end());
      await until(async () => (await redis.readings()).length === 1);
      assert.doesNotMatch(ingester.log(), /hunter/);
    } finally {
      await broker.stop();
    }
  });

  it("refuses a certificate that nobody vouches for", () =>
    refused(["worker", "--redis", secure], /NODE_EXTRA_CA_CERTS/));

  it("says that a password is wrong or missing", async () => {
    for (const login of [":hunter3@", ""]) {
      await refused(["worker", "--redis", `redis://${login}127.0.0.1:${redis.port}`], /refuses the login/);
    }
  });

  it("refuses a database that does not exist", () => refused(["worker", "--redis", `${redis.url}/99`], /DB index/));

  it("says how to start a worker when there is none", () =>
    refused([...raster, "--redis", redis.url], /no workers at .*start "spatial-field worker --redis URL"/));

  it("says that the broker is not there", async () => {
    const broker = { url: `mqtt://me:hunter2@127.0.0.1:${await freePort()}` };
    await refused(ingestCommand(broker, redis.url), /cannot use the broker at 127.0.0.1:\d+ \(connect ECONNREFUSED/);
  });

  it("logs no password when it changes under a running worker, which resumes when it is back", async () => {
    const worker = await startWorker(redis.url);
    const admin = redis.connect();
    await admin.config("SET", "requirepass", "other");
    await admin.client("KILL", "TYPE", "normal");
    await until(() => /refuses the login/.test(worker.log()));
    await admin.config("SET", "requirepass", PASSWORD);
    admin.disconnect();
    await until(async () => (await runCli([...raster, "--redis", redis.url])).status === 0);
    assert.doesNotMatch(worker.log(), /hunter/);
  });
});
