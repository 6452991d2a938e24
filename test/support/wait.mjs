import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `look` gives something truthy, and returns that. `what` may be a function, asked only on failure. */
export async function until(look, what = String(look), timeout = 15_000) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(20)) {
    const seen = await look();
    if (seen) return seen;
  }
  throw new Error(`Timed out waiting for ${typeof what === "function" ? what() : what}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** What arrived somewhere, oldest first. */
export class Inbox {
  all = [];
  #taken = 0;

  constructor(name) {
    this.name = name;
  }

  /** The next item that `wanted` accepts; those before it are passed over. */
  async next(wanted = () => true, timeout) {
    const found = () => {
      while (this.#taken < this.all.length) if (wanted(this.all[this.#taken++])) return true;
    };
    await until(found, () => `${this.name} (${this.all.length} so far)`, timeout);
    return this.all[this.#taken - 1];
  }

  async take(count, timeout) {
    const items = [];
    while (items.length < count) items.push(await this.next(undefined, timeout));
    return items;
  }
}
