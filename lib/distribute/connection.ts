import { EventEmitter } from "node:events";
import { isIP } from "node:net";
import type { Redis } from "ioredis";
import { InputError, messageOf } from "../model/errors.js";
import { SECOND } from "../model/units.js";
import { peer } from "./peers.js";

/** How long a blocking read waits. */
export const BLOCK_TIME = 5 * SECOND;
const RECONNECT_DELAY = 250;
/** A server that is silent for so long counts as away. */
const SILENCE = 3 * BLOCK_TIME;

/** The reason of a failed connection. Never show the error itself: it may carry the command that sent the password. */
export function causeOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

/** A connection that comes back by itself. Commands wait for it, and those that got no answer are sent again. */
export class Connection extends EventEmitter<{ change: [] }> {
  /** Why Redis cannot be used now, and what to do. */
  problem?: string;
  closed = false;
  readonly redis: Redis;
  /** The server, without credentials. */
  readonly address: string;

  constructor(url: URL) {
    super();
    this.setMaxListeners(0);
    const { Redis } = peer("ioredis");
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const port = Number(url.port || 6379);
    this.address = `${url.hostname}:${port}`;
    this.redis = new Redis({
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      tls: url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_DELAY,
      socketTimeout: SILENCE,
      disconnectTimeout: 0,
      // After a failover, the address leads to the new primary.
      reconnectOnError: ({ message }) => message.startsWith("READONLY") && 2,
    });
    this.redis.on("ready", () => this.report(undefined));
    this.redis.on("close", () => this.report(this.problem ?? this.explain("it closed the connection")));
    this.redis.on("error", (error) => {
      this.report(this.explain(causeOf(error)));
      // ioredis would go on in database 0, among another installation's readings.
      if (error.message.includes("DB index")) this.redis.disconnect();
    });
  }

  /** Opens a connection for a command, which should not start without Redis. Throws an InputError. */
  static async reach(url: URL): Promise<Connection> {
    const connection = new Connection(url);
    await connection.settled();
    if (connection.ready) return connection;
    connection.close();
    throw new InputError(connection.problem);
  }

  get ready(): boolean {
    return this.redis.status === "ready" && !this.problem && !this.closed;
  }

  /** Resolves once the first attempt to connect has succeeded or failed. */
  async settled(): Promise<void> {
    while (!this.ready && !this.problem && !this.closed) await EventEmitter.once(this, "change");
  }

  /** Resolves to false if the connection is closed first. */
  async whenReady(): Promise<boolean> {
    while (!this.ready && !this.closed) await EventEmitter.once(this, "change");
    return this.ready;
  }

  close(): void {
    this.closed = true;
    this.redis.disconnect();
    this.emit("change");
  }

  private report(problem: string | undefined): void {
    if (this.closed) return;
    this.problem = problem;
    this.emit("change");
  }

  private explain(cause: string): string {
    if (/^(WRONGPASS|NOAUTH)/.test(cause))
      return `Redis at ${this.address} refuses the login: check the user and password in its URL`;
    const advice = /certificate|altnames/.test(cause)
      ? "name a private authority's certificate in NODE_EXTRA_CA_CERTS"
      : "start redis-server, or check the URL";
    return `Redis at ${this.address} is away (${cause}): ${advice}`;
  }
}
