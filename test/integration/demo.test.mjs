import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { fromArrayBuffer } from "geotiff";
import { connectAsync } from "mqtt";
import proj4 from "proj4";
import { createSimulator } from "../../dist/lib/library.js";
import { launchBrowser } from "../support/browser.mjs";
import { scratchFolder } from "../support/cli.mjs";
import { sink } from "../support/flow.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { freePort, until } from "../support/wait.mjs";

const root = join(import.meta.dirname, "../..");
const example = JSON.parse(readFileSync(join(root, "examples/radiation.json")));
const nodeOfType = (wanted) => example.find(({ type }) => type === wanted);

/** Starts a command in a process group of its own, as a shell does, with free ports unless `ports` has others. */
async function startDemo([program, ...args], ports = {}) {
  const env = { PORT: await freePort(), MQTT_PORT: await freePort(), TMPDIR: scratchFolder(), ...ports };
  const child = spawn(program, args, { cwd: root, env: { ...process.env, ...env }, detached: true });
  const signal = (name) => {
    try {
      return process.kill(-child.pid, name);
    } catch {
      return false;
    }
  };
  const demo = { ...env, url: `http://127.0.0.1:${env.PORT}`, output: "", ended: once(child, "close"), signal };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (demo.output += text));
  demo.ready = () =>
    until(
      () => demo.output.includes("Ctrl-C"),
      () => `the demo to start:\n${demo.output}`,
      90_000,
    );
  demo.folders = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith("spatial-field"));
  return demo;
}

const WITHOUT_BUILD = [process.execPath, "dist/tools/demo.js"];

async function occupy(port, host = "127.0.0.1") {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  return server;
}

describe("npm start", () => {
  let demo, browser;

  before(async () => {
    browser = await launchBrowser();
    demo = await startDemo(["npm", "start"]);
    await demo.ready();
  });
  after(async () => {
    demo?.signal("SIGKILL");
    await browser?.close();
  });

  it("shows a map that keeps changing and says that it is simulated", async () => {
    const page = await browser.open(`${demo.url}/dashboard`);
    const picture = () =>
      page.evaluate(() => {
        const canvas = document.querySelector("canvas.field-map-field");
        const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
        return pixels && new Set(new Uint32Array(pixels.buffer)).size > 50 && canvas.toDataURL();
      });
    const seen = new Set([await until(picture, "a first map", 60_000)]);
    await until(async () => seen.add((await picture()) || [...seen][0]).size >= 3, "the map to change", 30_000);
    await page.getByText("Simulated dose rate").waitFor();
    await page.getByText("3,000 sensors").waitFor();
    await page.close();
    assert.deepEqual(browser.errors, []);
  });

  it("prints its addresses, and no warning", () => {
    for (const text of [
      `${demo.url}/dashboard\n`,
      `${demo.url}/\n`,
      `mqtt://127.0.0.1:${demo.MQTT_PORT}\n`,
      "simulated",
    ]) {
      assert.ok(demo.output.includes(text), `${text} is not in:\n${demo.output}`);
    }
    assert.doesNotMatch(demo.output, /warn|error/i);
  });

  it("carries the readings through its broker, on MQTT_PORT", async () => {
    const client = await connectAsync(`mqtt://127.0.0.1:${demo.MQTT_PORT}`, { reconnectPeriod: 0 });
    const [[, payload]] = await Promise.all([once(client, "message"), client.subscribeAsync("simulated/radiation")]);
    await client.endAsync(true);
    assert.equal(JSON.parse(payload).sensorType, "radiation");
  });

  it("listens on 127.0.0.1 alone", async () => {
    // A server on all addresses would hold these too.
    for (const port of [demo.PORT, demo.MQTT_PORT]) (await occupy(port, "127.0.0.2")).close();
  });

  it("serves a GeoTIFF that is close to the true field", async () => {
    const response = await fetch(`${demo.url}/radiation.tif`);
    const [, day, clock] = /(\d{4}-\d\d-\d\d)T(\d\d-\d\d-\d\d)/.exec(response.headers.get("content-disposition"));
    const time = Date.parse(`${day}T${clock.replaceAll("-", ":")}Z`);
    const image = await (await fromArrayBuffer(await response.arrayBuffer())).getImage();
    const [cells] = await image.readRasters({ samples: [0] });
    const [[west, north], [cell]] = [image.getOrigin(), image.getResolution()];
    const utm = proj4("+proj=utm +zone=54 +datum=WGS84");
    const truth = createSimulator(nodeOfType("field-simulator"));
    let [error, total] = [0, 0];
    for (let i = 0; i < cells.length; i += 97) {
      if (!(cells[i] >= 0)) continue;
      const [column, row] = [i % image.getWidth(), Math.floor(i / image.getWidth())];
      const [lon, lat] = utm.inverse([west + (column + 0.5) * cell, north - (row + 0.5) * cell]);
      const value = truth.valueAt({ lon, lat }, time);
      error += Math.abs(cells[i] - value);
      total += value;
    }
    assert.ok(error / total < 0.25, `the map is off by ${error / total} of the field`);
  });

  it("opens the editor on a valid flow, with no tour and no question about telemetry", async () => {
    const page = await browser.open(demo.url);
    await page.getByText(/3,000 simulated, [\d,]+ readings/).waitFor();
    const seen = await page.evaluate(() => {
      const { nodes, settings } = window.RED;
      const invalid = [];
      for (const each of [nodes.eachNode, nodes.eachConfig])
        each((node) => void (node.valid === false && invalid.push(node.id)));
      return { invalid, telemetry: settings.telemetryEnabled };
    });
    assert.deepEqual(seen, { invalid: [], telemetry: false });
    assert.equal(await page.locator(".red-ui-tourGuide-popover, .red-ui-notification:visible").count(), 0);
    await page.close();
    assert.deepEqual(browser.errors, []);
  });

  it("leaves nothing behind after Ctrl-C", async () => {
    assert.equal(demo.folders().length, 1);
    demo.signal("SIGINT");
    // The pipes close only when every process that holds them has ended.
    await demo.ended;
    for (const port of [demo.PORT, demo.MQTT_PORT]) (await occupy(port)).close();
    assert.deepEqual(demo.folders(), []);
    assert.doesNotMatch(demo.output, /warn|error/i);
  });
});

describe("the demo", () => {
  let demo;
  afterEach(() => void demo.signal("SIGKILL"));

  for (const variable of ["PORT", "MQTT_PORT"]) {
    it(`says what to do when ${variable} is in use`, async () => {
      const server = (await occupy(0)).unref();
      const { port } = server.address();
      demo = await startDemo(WITHOUT_BUILD, { [variable]: port });
      const [status] = await demo.ended;
      server.close();
      assert.match(demo.output, new RegExp(`^Port ${port} is in use\\. Choose another with ${variable}, .*\n$`));
      assert.equal(status, 1);
    });
  }

  it("names a port that is no number", async () => {
    demo = await startDemo(WITHOUT_BUILD, { PORT: "web" });
    assert.equal((await demo.ended)[0], 1);
    assert.equal(demo.output, 'PORT: must be a whole number from 1 to 65535, not "web"\n');
  });

  it("keeps a flow that the user has changed", async () => {
    demo = await startDemo(WITHOUT_BUILD);
    await demo.ready();
    const body = JSON.stringify([{ id: "mine", type: "tab", label: "Mine" }]);
    await fetch(`${demo.url}/flows`, { method: "POST", headers: { "content-type": "application/json" }, body });
    demo.signal("SIGINT");
    await demo.ended;
    assert.match(readFileSync(/Your changed flow is in (\S+)\. /.exec(demo.output)[1], "utf8"), /"Mine"/);
  });
});

describe("examples/radiation.json in another Node-RED", () => {
  let broker, nodeRed;
  after(async () => {
    await nodeRed?.stop();
    await broker?.stop();
  });

  it("asks for a broker on 127.0.0.1:1883, and makes maps through Mosquitto", async () => {
    const flows = structuredClone([...example, { ...sink("maps"), z: nodeOfType("tab").id, x: 0, y: 0 }]);
    const config = flows.find(({ type }) => type === "mqtt-broker");
    assert.deepEqual([config.broker, config.port], ["127.0.0.1", 1883]);
    broker = await startMosquitto();
    config.port = broker.port;
    flows.find(({ type }) => type === "field-grid-union").wires[0].push("maps");
    nodeRed = await startNodeRed({ flows });
    await nodeRed.messages("maps").next(({ payload }) => payload.readings > 3000);
    assert.doesNotMatch(nodeRed.log(), /\[error\]/);
  });
});
