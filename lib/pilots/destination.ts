import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { connect, type Socket } from "node:net";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "../model/errors.js";
import type { Address, Target } from "../settings/pilots.js";
import { END_OF_LINE } from "./wire.js";

const RETRY_MS = 250;
/** How long a replay waits for its peer to start listening. */
const CONNECT_MS = 5000;
/** How long the last lines of a live run may take to leave. */
const CLOSE_MS = 1000;
/** The characters that a live run keeps for a peer that is away or slow. */
const MAX_BACKLOG = 4 * 2 ** 20;

/** Takes the lines of one stream. It adds the header and the last, empty line. */
export interface Destination {
  /** Settles when more may be written. */
  write(lines: string): Promise<void>;
  close(): Promise<void>;
}

/** A replay waits for its reader and fails without it. A live run does neither, but says what happens to `note`. */
export async function openDestination(
  target: Target,
  header: string,
  note?: (text: string) => void,
): Promise<Destination> {
  if ("path" in target) {
    if (target.path === "-") return steady(process.stdout, "stdout", header);
    const file = createWriteStream(target.path);
    await once(file, "open");
    return steady(file, target.path, header);
  }
  return note ? new Reconnecting(target, header, note) : steady(await reach(target), nameOf(target), header);
}

const nameOf = ({ host, port }: Address): string => `${host}:${port}`;

async function reach(address: Address): Promise<Socket> {
  for (const deadline = Date.now() + CONNECT_MS; ; await sleep(RETRY_MS)) {
    const socket = connect(address).resume();
    try {
      await once(socket, "connect", { signal: AbortSignal.timeout(CONNECT_MS) });
      return socket;
    } catch (error) {
      socket.destroy();
      if (Date.now() > deadline) throw new InputError(`cannot connect to ${nameOf(address)}: ${messageOf(error)}`);
    }
  }
}

async function steady(stream: Writable, name: string, header: string): Promise<Destination> {
  // Each write's callback has the error too.
  stream.on("error", () => undefined);
  const write = (text: string): Promise<void> =>
    new Promise((resolve, reject) =>
      stream.write(text, (error) =>
        error ? reject(new InputError(`cannot write to ${name}: ${error.message}`)) : resolve(),
      ),
    );
  await write(header);
  return {
    write,
    async close() {
      await write(END_OF_LINE);
      if (stream !== process.stdout) await new Promise((resolve) => stream.end(resolve));
    },
  };
}

/** A connection that is made again whenever it ends. Each one starts with the header, and then what was missed. */
class Reconnecting implements Destination {
  private socket!: Socket;
  private connected = false;
  private closed = false;
  private retry?: NodeJS.Timeout;
  private backlog = "";
  private state = "";

  constructor(
    private readonly address: Address,
    private readonly header: string,
    private readonly note: (text: string) => void,
  ) {
    this.connect();
  }

  async write(lines: string): Promise<void> {
    this.backlog += lines;
    if (this.backlog.length > MAX_BACKLOG) {
      this.backlog = this.backlog.slice(this.backlog.indexOf("\n", MAX_BACKLOG / 2) + 1);
      this.note(`${nameOf(this.address)} is not reading: its oldest lines were dropped`);
    }
    this.send();
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.retry);
    const ended = new Promise<void>((resolve) => {
      if (this.connected) this.socket.end(this.backlog + END_OF_LINE, resolve);
      else resolve();
    });
    await Promise.race([ended, sleep(CLOSE_MS, undefined, { ref: false })]);
    this.socket.destroy();
  }

  private send(): void {
    if (!this.connected || this.closed || this.socket.writableNeedDrain || this.backlog === "") return;
    this.socket.write(this.backlog);
    this.backlog = "";
  }

  private connect(): void {
    this.socket = connect({ ...this.address, noDelay: true, keepAlive: true })
      .on("connect", () => {
        this.connected = true;
        this.tell("is connected");
        this.socket.write(this.header);
        this.send();
      })
      .on("drain", () => this.send())
      .on("end", () => (this.connected = false))
      // "close" follows.
      .on("error", () => undefined)
      .on("close", () => {
        this.connected = false;
        if (this.closed) return;
        this.tell("is away; its lines are kept until it is back");
        this.retry = setTimeout(() => this.connect(), RETRY_MS);
      })
      .resume();
  }

  private tell(state: string): void {
    if (state !== this.state) this.note(`${nameOf(this.address)} ${state}`);
    this.state = state;
  }
}
