// Readings through a running Node-RED, which runs in this process, with maps being made and encoded meanwhile.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import RED from "node-red";
import { installed, median, printTable, scratchFile, times } from "./measure.js";
import { READINGS, workload } from "./workloads.js";

type FlowNode = Record<string, unknown> & { id: string };

const SENSORS = 250_000;
const BATCH = 10_000;
const rows = workload("city");
const column = (scale: (at: number) => number): Float64Array =>
  Float64Array.from({ length: READINGS }, (_, i) => scale(4 * i));
const [x, y, value] = [0, 1, 3].map((offset) => column((at) => rows[at + offset] * (offset < 2 ? 200 : 1)));
const [lon, lat] = [column((at) => 140 + rows[at] / 512), column((at) => 37 + rows[at + 1] / 512)];
const id = Uint32Array.from({ length: READINGS }, (_, i) => i % SENSORS);
const regions = { plan: { extent: "0,0,102400,102400" }, earth: { bounds: "140,37,141,38" } };

let deploys = 0;

/** Deploys a flow with an index of its own. The writer's output and the rejects are counted. */
async function deploy(
  region: object,
  query: object,
  more: FlowNode[] = [],
): Promise<{ maps: number; rejects: number }> {
  const index = `index${++deploys}`;
  const nodes: FlowNode[] = [
    { id: "adapter", type: "field-sensor-adapter", index, wires: [["query"], ["rejects"]] },
    { id: "query", type: "field-interpolator", index, ...query, wires: [["union"]] },
    { id: "union", type: "field-grid-union", wires: [["png", "geotiff"]] },
    { id: "png", type: "field-raster-writer", format: "png", wires: [["maps"]] },
    { id: "geotiff", type: "field-raster-writer", format: "geotiff", wires: [] },
    ...["maps", "rejects", "empty"].map((id) => ({ id, type: "function", func: "", outputs: 0, wires: [] })),
    ...more,
  ];
  const placed = nodes.map((node) => (node.wires ? { ...node, z: "tab", x: 0, y: 0 } : node));
  const flows = [
    { id: "tab", type: "tab" },
    { id: index, type: "field-index", lateness: "200ms", ...region },
    ...placed,
  ];
  await Promise.all([
    once(RED.events, "flows:started"),
    RED.runtime.flows.setFlows({ flows: { flows }, deploymentType: "full" } as never),
  ]);
  const counts = { maps: 0, rejects: 0 };
  for (const id of ["maps", "rejects"] as const) node(id).on("input", () => void counts[id]++);
  return counts;
}

const node = (id: string): RED.Node => (RED.nodes as unknown as RED.NodeAPI["nodes"]).getNode(id);

function columns(from: number, count: number, place: "plan" | "earth"): object {
  const cut = <T extends Float64Array | Uint32Array>(all: T): T => all.subarray(from, from + count) as T;
  const now = Date.now();
  const time = Float64Array.from({ length: count }, (_, i) => now + i / count - 1);
  return {
    id: cut(id),
    time,
    value: cut(value),
    ...(place === "plan" ? { x: cut(x), y: cut(y) } : { lon: cut(lon), lat: cut(lat) }),
  };
}

const reading = (i: number, time: number): object => ({
  id: `sensor-${id[i]}`,
  time,
  lon: lon[i],
  lat: lat[i],
  value: value[i],
});

/** Readings a second, from handing a message to the adapter until it is done with it. */
async function batchRate(place: "plan" | "earth", payloadAt: (from: number) => unknown): Promise<(string | number)[]> {
  const counts = await deploy(regions[place], { window: "1s", slide: "1s" });
  let done = (): void => {};
  RED.hooks.add("onComplete.bench", (event: { node: { id: string } }) => void (event.node.id === "adapter" && done()));
  let [sent, busy] = [0, 0];
  for (const until = Date.now() + 5000; Date.now() < until; sent += BATCH) {
    const payload = payloadAt(sent % (26 * BATCH));
    const began = performance.now();
    await new Promise<void>((resolve) => ((done = resolve), node("adapter").receive({ payload })));
    await setImmediate();
    busy += performance.now() - began;
  }
  RED.hooks.remove("onComplete.bench");
  return [Math.round(sent / busy).toLocaleString("en") + ",000", counts.maps, counts.rejects];
}

/** Messages a second out of `mqtt in`, from a broker that always has more. */
async function mqttRate(port: number, target: string): Promise<number> {
  const count = 150_000;
  await deploy(regions.earth, { window: "1min", slide: "1s", d: target === "empty" }, [
    { id: "broker", type: "mqtt-broker", broker: "127.0.0.1", port, autoConnect: true },
    {
      id: "in",
      type: "mqtt in",
      broker: "broker",
      topic: "readings",
      qos: "0",
      datatype: "auto-detect",
      wires: [[target]],
    },
  ]);
  await sleep(500);
  const lines = scratchFile("messages");
  writeFileSync(lines, Array.from({ length: count }, (_, i) => `${JSON.stringify(reading(i, Date.now()))}\n`).join(""));
  const source = node("in");
  const send = source.send.bind(source);
  let [seen, began] = [0, 0];
  const all = new Promise<number>((resolve) => {
    source.send = (message) => {
      send(message);
      if (seen++ === 0) began = performance.now();
      if (seen === count) void setImmediate().then(() => resolve((1000 * count) / (performance.now() - began)));
    };
  });
  await promisify(execFile)("sh", [
    "-c",
    'mosquitto_pub -h 127.0.0.1 -p "$0" -t readings -l < "$1"',
    String(port),
    lines,
  ]);
  return all;
}

async function mqttRace(): Promise<void> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  probe.close();
  const config = scratchFile("mosquitto.conf");
  writeFileSync(config, `listener ${port} 127.0.0.1\nallow_anonymous true\nmax_queued_messages 0\n`);
  const broker = spawn("mosquitto", ["-c", config], { stdio: "ignore" });
  process.on("exit", () => broker.kill());
  await once(broker, "spawn");
  const rates: Record<string, number[]> = { empty: [], adapter: [] };
  for (let round = 0; round < 3; round++)
    for (const target of Object.keys(rates)) rates[target].push(await mqttRate(port, target));
  const [empty, adapter] = Object.values(rates).map((all) => Math.round(median(all)));
  printTable(
    ["One JSON reading a message, through `mqtt in`", "Into an empty function node", "Into the adapter", "Ratio"],
    [["Messages a second", empty.toLocaleString("en"), adapter.toLocaleString("en"), times(adapter / empty)]],
  );
}

async function eventLoopDelay(): Promise<void> {
  const counts = await deploy(regions.earth, { window: "8s", slide: "1s" });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const size = READINGS / 128;
  for (let step = 0, began = Date.now(); step < 3 * 128; step++) {
    if (step === 128) delay.enable();
    node("adapter").receive({ payload: columns((step * size) % READINGS, size, "earth") });
    await sleep(began + (step * 8000) / 128 - Date.now());
  }
  const figures = [delay.percentile(50), delay.percentile(99), delay.max].map((ns) => (ns / 1e6).toFixed(1));
  printTable(
    ["Event-loop delay, ms", "Median", "99th percentile", "Longest", "Maps"],
    [["262,144 readings in the window, a PNG and a GeoTIFF each second", ...figures, counts.maps]],
  );
}

async function main(): Promise<void> {
  const userDir = scratchFile("node-red");
  mkdirSync(userDir);
  const logging = { console: { level: "error" } };
  (RED.init as (settings: unknown) => void)({
    userDir,
    flowFile: "flows.json",
    nodesDir: join(__dirname, "../.."),
    httpAdminRoot: false,
    logging,
    telemetry: { enabled: false },
  });
  await Promise.all([once(RED.events, "flows:started"), RED.start()]);
  const only = process.argv[2];
  if (!only || only === "batches") {
    printTable(
      ["Batches of 10,000 from 250,000 sensors", "Readings a second", "Maps meanwhile", "Rejects"],
      [
        ["Columns, x/y", ...(await batchRate("plan", (from) => columns(from, BATCH, "plan")))],
        ["Columns, lon/lat", ...(await batchRate("earth", (from) => columns(from, BATCH, "earth")))],
        [
          "Objects, lon/lat",
          ...(await batchRate("earth", (from) =>
            Array.from({ length: BATCH }, (_, i) => reading(from + i, Date.now())),
          )),
        ],
      ],
    );
  }
  if ((!only || only === "mqtt") && ["mosquitto", "mosquitto_pub"].every(installed)) await mqttRace();
  if (!only || only === "delay") await eventLoopDelay();
  await RED.stop();
  process.exit();
}

void main();
