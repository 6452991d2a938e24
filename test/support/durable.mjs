import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DurableIndex } from "../../dist/lib/engine/durable-index.js";
import { toBatches } from "../../dist/lib/model/reading.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { durableSettings } from "../../dist/lib/settings/engine.js";
import { querySettings } from "../../dist/lib/settings/query.js";
import { inline, watchRasters } from "./engine.mjs";

/** An index in a temporary folder that is deployed and restarted as in Node-RED, on clocks that the test moves. */
export class Site {
  warnings = [];
  uptime = 0;
  #queries = [];

  constructor(options, { now, disk = true }) {
    this.root = mkdtempSync(join(tmpdir(), "pane-log-"));
    this.path = disk ? join(this.root, "index") : undefined;
    this.options = options;
    this.now = now;
    this.boot();
  }

  boot(changes) {
    this.index = new DurableIndex(this.path, { now: () => this.now, uptime: () => this.uptime });
    this.index.warn = (text) => this.warnings.push(text);
    this.#open(changes);
  }

  #open(changes) {
    this.options = { ...this.options, ...changes };
    this.engine = this.index.open(parseSettings(durableSettings, this.options), inline);
    this.#queries = [];
  }

  /** `meanwhile` runs while the flows are stopped. */
  async deploy(changes, meanwhile) {
    await this.index.suspend();
    await meanwhile?.();
    this.#open(changes);
  }

  async restart(changes, meanwhile) {
    await this.index.close(false);
    await meanwhile?.();
    this.boot(changes);
  }

  insert(readings, { hold } = {}) {
    return this.engine.insert(toBatches(readings, hold));
  }

  watch(options, onRaster) {
    const rasters = [];
    const take = (raster) => (rasters.push(raster), onRaster?.());
    const subscription = watchRasters(this.engine, parseSettings(querySettings, options), take, (e) => rasters.push(e));
    this.#queries.push(subscription.query);
    return { rasters, ...subscription };
  }

  /** The window that ends now. */
  frame(options) {
    return this.engine.evaluate(parseSettings(querySettings, options));
  }

  /** Lets time pass, and waits for the restore and the maps. */
  async pass(duration = 0) {
    while (this.engine.health.restoring) await new Promise(setImmediate);
    this.now += duration;
    this.uptime += duration;
    this.engine.tick();
    await Promise.all(this.#queries.map((query) => query.drained()));
  }

  files(kind = "readings") {
    const names = readdirSync(this.path).filter((name) => name.includes(kind));
    return names.sort().map((name) => join(this.path, name));
  }

  async close() {
    await this.index.close(false);
    rmSync(this.root, { recursive: true });
  }
}
