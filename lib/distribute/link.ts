import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { DurableIndex } from "../engine/durable-index.js";
import { type Engine, RELAY } from "../engine/engine.js";
import { RejectTally } from "../ingest/rejects.js";
import { messageOf } from "../model/errors.js";
import type { ReadingBatch, Reject } from "../model/reading.js";
import { MINUTE, SECOND } from "../model/units.js";
import type { DurableSettings } from "../settings/engine.js";
import { Connection } from "./connection.js";
import { peer } from "./peers.js";
import { RemoteExecutor } from "./remote-executor.js";
import { announce } from "./retention.js";
import { StreamReader } from "./stream-reader.js";

const POLL = 250;
/** A silent Redis is noticed before the default lateness is over. */
const OVERDUE = 1500;
/** After Redis was away, the ingesters need this long to reconnect and begin on their backlog. */
const REGROUPING = 2 * SECOND;
const REPORT_INTERVAL = MINUTE;

export interface LinkState {
  /** Whether the stream is being read as it fills. */
  working: boolean;
  /** A few words for a status. */
  text: string;
  /** What is wrong, and what to do about it. */
  problem?: string;
}

/**
 * Opens an index with Redis: its readings come from the stream too, and its tiles go to workers. A live index pauses
 * while Redis is away or the stream is still to be read, since its windows would lack readings that exist.
 */
export class RedisLink extends EventEmitter<{ change: [LinkState] }> {
  readonly engine: Engine;
  state: LinkState = { working: false, text: "connecting to Redis" };
  private readonly commands: Connection;
  private readonly stream: Connection;
  private readonly executor: RemoteExecutor;
  private readonly reader: StreamReader;
  private readonly rejects = new RejectTally();
  private reportedAt = -Infinity;
  private announcedAt = -Infinity;
  private paused = true;
  private readonly overdue = setTimeout(() => this.paused || this.interrupt(), OVERDUE).unref();
  /** When Redis came back: −Infinity if it has never been away, and Infinity while it is. */
  private backAt = -Infinity;
  /** Why Redis refuses the stream. */
  private refusal?: string;

  /** Throws an InputError if a package is missing or a setting is bad. */
  constructor(
    url: URL,
    private readonly index: DurableIndex,
    settings: DurableSettings,
  ) {
    super();
    this.setMaxListeners(0);
    peer("bullmq");
    [this.commands, this.stream] = [new Connection(url), new Connection(url)];
    this.executor = new RemoteExecutor(this.commands, { threads: settings.threads });
    try {
      this.engine = index.open(settings, this.executor, true);
    } catch (error) {
      this.disconnect();
      void this.executor.close();
      throw error;
    }
    const source = `${this.stream.address}/${this.stream.redis.options.db}`;
    this.reader = new StreamReader(
      this.stream,
      { take: (batch, id) => this.take(batch, source, id), reject: (reject) => this.rejects.add(reject) },
      index.bookmarks.get(source),
    );
    this.engine.on("rejected", this.countLate);
    this.executor.on("change", () => this.update());
    this.stream.on("change", () => (this.stream.problem ? this.interrupt() : this.update()));
    void this.follow();
  }

  /** Call it just before the index is suspended, which closes the executor. */
  close(): void {
    this.engine.off("rejected", this.countLate);
    this.disconnect();
  }

  private disconnect(): void {
    clearTimeout(this.overdue);
    this.commands.close();
    this.stream.close();
  }

  private readonly countLate = (sender: string, rejects: Reject[]): void => {
    if (sender === RELAY) for (const reject of rejects) this.rejects.add(reject);
  };

  private interrupt(): void {
    if (this.stream.closed) return;
    this.backAt = Infinity;
    this.engine.setPaused((this.paused = true));
    this.update();
  }

  private async follow(): Promise<void> {
    // The first map waits for the first read, so that one does not wait for entries.
    for (let wait = 1; await this.stream.whenReady(); wait = POLL) {
      try {
        const began = performance.now();
        this.overdue.refresh();
        await this.reader.read(wait);
        if (this.stream.closed) return;
        this.refusal = undefined;
        // The read may have waited out an outage.
        if (this.backAt === Infinity && this.stream.ready) this.backAt = performance.now();
        if (began >= this.backAt + REGROUPING) this.engine.setPaused((this.paused = false));
        this.keepHouse();
      } catch (error) {
        if (this.stream.closed) return;
        this.refusal = `Redis refuses to give the stream of readings: ${messageOf(error)}`;
        this.interrupt();
        await sleep(SECOND, undefined, { ref: false });
      }
      this.update();
    }
  }

  private take(batch: ReadingBatch, source: string, id: string): Promise<void> | undefined {
    this.overdue.refresh();
    // An entry's id is the time of its arrival, which tells how late the sensors are.
    for (const reject of this.engine.relay(batch, parseInt(id))) this.rejects.add(reject);
    this.index.bookmarks.set(source, id);
    this.keepHouse();
    this.update();
    // What a replay cannot take yet is better left in Redis.
    return this.engine.inlet.readings > 0 ? this.engine.inlet.drained() : undefined;
  }

  private keepHouse(): void {
    const now = performance.now();
    if (this.engine.settings.clock === "live" && now - this.announcedAt >= SECOND) {
      this.announcedAt = now;
      const { health, settings } = this.engine;
      const longest = Math.max(...health.queries.map(({ window, slide }) => window + slide + settings.lateness));
      if (longest > 0 && this.commands.ready) announce(this.commands.redis, "window", longest).catch(() => {});
    }
    if (this.rejects.total === 0 || now - this.reportedAt < REPORT_INTERVAL) return;
    this.reportedAt = now;
    for (const line of this.rejects.lines()) this.index.warn(`from the stream, ${line}`);
    this.rejects.clear();
  }

  private update(): void {
    if (this.stream.closed) return;
    const state = this.describe();
    if (state.text === this.state.text) return;
    this.state = state;
    this.emit("change", state);
  }

  private describe(): LinkState {
    const { stream, executor, reader, refusal } = this;
    const problem = stream.problem ?? this.commands.problem;
    if (problem) {
      return { working: false, text: problem.includes("login") ? "Redis refuses the login" : "Redis is away", problem };
    }
    if (refusal) return { working: false, text: "Redis refuses the stream", problem: refusal };
    if (this.paused) return { working: false, text: "waiting for the stream" };
    if (this.engine.settings.clock === "live" && reader.lag > Math.max(SECOND, this.engine.settings.lateness)) {
      const cause = "the index reads the stream more slowly than it fills, so maps lack their newest readings";
      return { working: false, text: "behind the stream", problem: cause };
    }
    if (executor.problem) {
      return { working: true, text: "no workers", problem: `${executor.problem}. Until then, tiles are computed here` };
    }
    if (executor.workers === 0) return { working: true, text: "looking for workers" };
    return { working: true, text: `${executor.workers} worker${executor.workers === 1 ? "" : "s"}` };
  }
}
