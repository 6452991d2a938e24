// Loaded into a Node-RED process under test, to say what it holds. `msg.collect` runs the garbage collector first, which
// needs --expose-gc; `msg.kill` ends every worker thread; `msg.jump` moves the wall clock by so many milliseconds.
/* global module, process, require */
const { createHook } = require("node:async_hooks");
const { readdirSync } = require("node:fs");
const { monitorEventLoopDelay } = require("node:perf_hooks");
const { setTimeout: sleep } = require("node:timers/promises");
const { sharedGarbage } = require("../../../dist/lib/index/shared-memory.js");
const { deploys } = require("../../../dist/nodes/shared/deploys.js");

module.exports = (RED) => {
  const workers = new Set();
  process.on("worker", (worker) => workers.add(worker.once("exit", () => workers.delete(worker))));
  // Unlike process.getActiveResourcesInfo, this sees timers that do not keep the process alive.
  const timers = new Set();
  const init = (id, type) => type === "Timeout" && timers.add(id);
  if (globalThis.gc) createHook({ init, destroy: (id) => timers.delete(id) }).enable();
  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  const { now } = Date;
  let offset = 0;
  Date.now = () => now() + offset;
  const listenersOf = (emitter) => emitter.eventNames().reduce((sum, name) => sum + emitter.listenerCount(name), 0);

  RED.nodes.registerType("vitals", function (config) {
    RED.nodes.createNode(this, config);
    this.on("input", async ({ kill, collect, jump = 0 }) => {
      offset += jump;
      const killed = kill ? (await Promise.all([...workers].map((worker) => worker.terminate()))).length : 0;
      for (let round = 0; collect && round < 3; round++) await sleep(50, globalThis.gc());
      const payload = {
        ...process.memoryUsage(),
        killed,
        threads: workers.size,
        timers: timers.size,
        listeners: [RED.events, process, deploys, sharedGarbage].map(listenersOf),
        files: readdirSync("/dev/fd").length,
        delay: { p99: delay.percentile(99) / 1e6, max: delay.max / 1e6 },
      };
      delay.reset();
      this.send({ payload });
    });
  });
};
