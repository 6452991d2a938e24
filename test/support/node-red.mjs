// Two ways to run a flow. Both give `send(id, message)`, and an Inbox from `messages(id)` of a `sink` and `statuses(id)`.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTab } from "./flow.mjs";
import { endProcess, isRunning } from "./program.mjs";
import { freePort, Inbox, until } from "./wait.mjs";

const require = createRequire(import.meta.url);
const root = join(import.meta.dirname, "../..");
const { name: packageName } = JSON.parse(readFileSync(join(root, "package.json")));

function inboxes() {
  const all = new Map();
  return (kind, id) => {
    const name = `${kind} of ${id}`;
    if (!all.has(name)) all.set(name, new Inbox(name));
    return all.get(name);
  };
}

let unload;

/**
 * Runs a flow in this process, in node-red-node-test-helper. Put `afterEach(unloadFlow)` beside it.
 * `nodes` are more node modules, such as `coreNode("common/25-catch")`; `credentials` are by node id.
 */
export async function loadFlow(flow, { nodes = [], credentials = {}, settings = {} } = {}) {
  await unloadFlow();
  const helper = require("node-red-node-test-helper");
  helper.init(require.resolve("node-red"), settings);
  const { events } = require("@node-red/util");
  const inbox = inboxes();
  const onStatus = ({ id, status }) => inbox("statuses", id).all.push(status ?? {});
  events.on("node-status", onStatus);
  unload = () => {
    events.off("node-status", onStatus);
    return helper.unload();
  };

  await helper.load([require("../../dist/nodes/register.js"), ...nodes], onTab(flow), credentials);
  function listen(nodes) {
    for (const { id } of nodes.filter(({ type }) => type === "helper")) {
      helper.getNode(id).removeAllListeners("input");
      helper.getNode(id).on("input", (message) => inbox("messages", id).all.push(message));
    }
  }
  listen(flow);
  return {
    helper,
    /** The helper's own `setFlows` gives up after 300 ms. */
    async deploy(nodes, type = "full") {
      const runtime = require("@node-red/runtime/lib/nodes");
      await Promise.all([once(events, "flows:started"), runtime.setFlows(onTab(nodes), credentials, type)]);
      listen(nodes);
    },
    node: (id) => helper.getNode(id),
    send: (id, message) => helper.getNode(id).receive(message),
    messages: (id) => inbox("messages", id),
    statuses: (id) => inbox("statuses", id),
    /** The texts that a node has logged as errors. */
    errors: (id) =>
      helper
        .log()
        .args.filter(([entry]) => entry.id === id && entry.level === helper.log().ERROR)
        .map(([entry]) => String(entry.msg)),
  };
}

export async function unloadFlow() {
  await unload?.();
  unload = undefined;
}

/** One of Node-RED's own node modules, by its path under core/. */
export const coreNode = (path) => require(`@node-red/nodes/core/${path}.js`);

/**
 * Starts real Node-RED on a free loopback port, with this package and Dashboard installed in a temporary user
 * directory. `settings` go into settings.js; `packages` are more installed node packages. End it with `stop()`.
 * `installed` gives a `userDir`, a `node` and a Node-RED `program` to use instead.
 */
export async function startNodeRed({ flows = [], settings = {}, env = {}, packages = [], installed } = {}) {
  const port = await freePort();
  const userDir = installed?.userDir ?? createUserDir(["@flowfuse/node-red-dashboard", ...packages]);
  const allSettings = {
    uiHost: "127.0.0.1",
    uiPort: port,
    flowFile: "flows.json",
    credentialSecret: "test",
    nodesDir: join(import.meta.dirname, "bridge"),
    telemetry: { enabled: false, updateNotification: false },
    editorTheme: { tours: false, palette: { catalogues: [] } },
    ...settings,
  };
  writeFileSync(join(userDir, "settings.js"), `module.exports = ${JSON.stringify(allSettings)};`);
  writeFileSync(join(userDir, "flows.json"), JSON.stringify(onTab(flows)));

  const url = `http://127.0.0.1:${port}`;
  const editorUrl = url + (settings.httpAdminRoot ?? "").replace(/\/?$/, "/");
  let inbox = inboxes();
  let child;
  let log = "";
  let starts = 0;

  async function started(action) {
    const before = starts;
    await action();
    const settled = () => starts > before || !isRunning(child);
    await until(settled, () => `the flows to start:\n${log}`, 60_000);
    if (!isRunning(child)) throw new Error(`Node-RED ended:\n${log}`);
  }
  function launch() {
    const options = { cwd: userDir, env: { ...process.env, ...env }, silent: true, serialization: "advanced" };
    child = fork(installed?.program ?? require.resolve("node-red/red.js"), ["--userDir", userDir], {
      ...options,
      execPath: installed?.node,
      execArgv: [],
    });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
    child.on("message", ({ kind, id, item }) => (kind === "started" ? starts++ : inbox(kind, id).all.push(item)));
  }
  async function stop() {
    await endProcess(child);
    if (!installed) rmSync(userDir, { recursive: true, force: true });
  }

  await started(launch).catch((error) => stop().then(() => Promise.reject(error)));
  return {
    port,
    url,
    editorUrl,
    userDir,
    pid: () => child.pid,
    log: () => log,
    send(id, message) {
      if (!child.connected) throw new Error(`Node-RED ended (${child.signalCode ?? child.exitCode}):\n${log}`);
      return child.send({ id, message });
    },
    messages: (id) => inbox("messages", id),
    statuses: (id) => inbox("statuses", id),
    /** `type` is `full`, `flows` or `nodes`, as in the editor's Deploy menu. */
    deploy: (nodes, type = "full") =>
      started(async () => {
        const headers = { "content-type": "application/json", "node-red-deployment-type": type };
        const response = await fetch(`${editorUrl}flows`, {
          method: "POST",
          headers,
          body: JSON.stringify(onTab(nodes)),
        });
        if (!response.ok) throw new Error(`Deploy failed: ${await response.text()}`);
      }),
    /** Forgets the messages, the statuses and the log so far. */
    forget() {
      [inbox, log] = [inboxes(), ""];
    },
    /** Ends the process as a power cut would. The user directory stays, for `restart`. */
    kill: () => endProcess(child, "SIGKILL"),
    restart: () => endProcess(child).then(() => started(launch)),
    stop,
  };
}

function createUserDir(packages) {
  const userDir = mkdtempSync(join(tmpdir(), "node-red-"));
  const sources = [[packageName, root], ...packages.map((name) => [name, join(root, "node_modules", name)])];
  for (const [name, source] of sources) {
    const link = join(userDir, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(source, link, "junction");
  }
  // Dashboard looks for widgets only in the packages that are listed here.
  const dependencies = Object.fromEntries(sources.map(([name]) => [name, "*"]));
  writeFileSync(join(userDir, "package.json"), JSON.stringify({ name: "test", private: true, dependencies }));
  return userDir;
}
