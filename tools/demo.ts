// `npm start`: an MQTT broker and Node-RED with examples/radiation.json. Both run in this process and end with it.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer, type RequestListener, type Server as HttpServer } from "node:http";
import { createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { LocalSettings } from "@node-red/runtime";
import { InputError, messageOf } from "../lib/model/errors.js";
import { parseSetting } from "../lib/settings/declare.js";
import { count } from "../lib/settings/types.js";

const HOST = "127.0.0.1";
const ROOT = join(__dirname, "../..");
const DASHBOARD = "@flowfuse/node-red-dashboard";

/** Listens on the port that an environment variable names, and returns that port. */
async function listen(server: Server, variable: string, usual: number): Promise<number> {
  const setting = { label: variable, help: "", type: count(1, 65_535) };
  const port = parseSetting(variable, setting, process.env[variable]) ?? usual;
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "is in use" : `failed (${messageOf(error)})`;
    throw new InputError(
      `Port ${port} ${cause}. Choose another with ${variable}, as in: ${variable}=${usual + 10_000} npm start`,
    );
  }
  return port;
}

/** A Node-RED user directory with the example flow. It is removed at the end, unless the user deployed changes. */
function createUserDir(mqttPort: number): string {
  const userDir = mkdtempSync(join(tmpdir(), "spatial-field-demo-"));
  const { name } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")) as { name: string };
  for (const [module, source] of [
    [name, ROOT],
    [DASHBOARD, join(ROOT, "node_modules", DASHBOARD)],
  ]) {
    const link = join(userDir, "node_modules", module);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(source, link, "junction");
  }
  // Dashboard finds a widget only in a package that is listed here.
  writeFileSync(join(userDir, "package.json"), JSON.stringify({ dependencies: { [name]: "*", [DASHBOARD]: "*" } }));

  const example = JSON.parse(readFileSync(join(ROOT, "examples/radiation.json"), "utf8")) as { type: string }[];
  const flow = JSON.stringify(
    example.map((node) => (node.type === "mqtt-broker" ? { ...node, port: mqttPort } : node)),
  );
  const flowFile = join(userDir, "flows.json");
  writeFileSync(flowFile, flow);
  process.once("exit", () => {
    if (readFileSync(flowFile, "utf8") === flow) rmSync(userDir, { recursive: true });
    else console.log(`Your changed flow is in ${flowFile}. Import it to go on with it.`);
  });
  return userDir;
}

/** Resolves, once the flow runs, to a function that stops it. */
async function startNodeRed(server: HttpServer, uiPort: number, userDir: string): Promise<() => Promise<void>> {
  const { default: RED } = await import("node-red");
  RED.init(server, {
    uiHost: HOST,
    uiPort,
    userDir,
    flowFile: "flows.json",
    httpAdminRoot: "/",
    httpNodeRoot: "/",
    logging: { console: { level: "error", metrics: false, audit: false } },
    telemetry: { enabled: false, updateNotification: false },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  } as LocalSettings);
  const editor = RED.httpAdmin as (...args: [...Parameters<RequestListener>, next: () => void]) => void;
  const nodes = RED.httpNode as RequestListener;
  server.on("request", (request, response) => editor(request, response, () => nodes(request, response)));
  await Promise.all([once(RED.events, "flows:started"), RED.start()]);
  return () => RED.stop();
}

async function main(): Promise<void> {
  let stopFlow = (): Promise<void> => Promise.resolve();
  let stopping: Promise<void> | undefined;
  // npm passes Ctrl-C on, so the signal can come twice.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => (stopping ??= stopFlow().finally(() => process.exit())));
  }

  const { Aedes } = await import("aedes");
  const broker = await Aedes.createBroker();
  const web = createHttpServer();
  const port = await listen(web, "PORT", 1880);
  const mqttPort = await listen(createServer(broker.handle), "MQTT_PORT", 1883);
  stopFlow = await startNodeRed(web, port, createUserDir(mqttPort));

  console.log(`
Spatial Field: cars measure radiation around Fukushima. All the data is simulated.

  Map     http://${HOST}:${port}/dashboard
  Flow    http://${HOST}:${port}/
  Broker  mqtt://${HOST}:${mqttPort}

Ctrl-C stops it.`);
}

main().catch((error: unknown) => {
  console.error(error instanceof InputError ? error.message : error);
  process.exit(1);
});
