import { setTimeout as sleep } from "node:timers/promises";
import type { IPublishPacket } from "mqtt";
import { Reader } from "../ingest/reader.js";
import { RejectTally } from "../ingest/rejects.js";
import { InputError, messageOf } from "../model/errors.js";
import { SECOND } from "../model/units.js";
import type { ReaderSettings } from "../ingest/settings.js";
import type { Connection } from "./connection.js";
import { announce, trim } from "./retention.js";
import { StreamWriter } from "./stream-writer.js";
import { Subscription, type SubscriptionOptions } from "./subscription.js";

/** How long messages gather before they are written together. */
const LINGER = 10;
const TRIM_INTERVAL = SECOND;
/** At QoS 0 nothing holds the broker back, so beyond this many unwritten readings, messages are dropped. */
const MAX_BACKLOG = 2_000_000;

export interface IngesterOptions extends SubscriptionOptions {
  retention?: number;
}

/** Moves readings from a shared subscription to the stream. A message is acknowledged once Redis has its readings. */
export class Ingester {
  readonly subscription: Subscription;
  readonly rejects = new RejectTally();
  /** The choices that the reader made, for the user to know of. */
  readonly notes = new Set<string>();
  /** The readings that are in Redis. */
  stored = 0;
  messages = 0;
  /** Rejects when Redis refuses to store readings. They stay unacknowledged. */
  readonly failure: Promise<never>;

  private readonly reader: Reader;
  private readonly writer: StreamWriter;
  private fail!: (error: unknown) => void;
  private writing?: Promise<void>;
  private unwritten = false;
  private longestHold = 0;

  constructor(
    private readonly connection: Connection,
    private readonly options: IngesterOptions,
    settings: ReaderSettings,
  ) {
    this.reader = new Reader(settings, { live: true });
    this.writer = new StreamWriter(connection.redis);
    this.subscription = new Subscription(options, (message) => this.take(message));
    this.failure = new Promise((_, reject) => {
      this.fail = (error) => reject(new InputError(`Redis refused the readings: ${messageOf(error)}`));
    });
  }

  async start(): Promise<void> {
    // A Redis that is full must make room before anything else.
    await trim(this.connection.redis, this.options.retention).catch(this.fail);
    this.keepTrimming().catch(this.fail);
    await this.subscription.start();
  }

  /** Gives up this member's share, and takes what the broker has kept for it. */
  async retire(): Promise<void> {
    await this.subscription.leave();
    for (let seen = -1; seen < this.messages; await sleep(SECOND)) {
      seen = this.messages;
      await this.writing;
    }
  }

  /** Writes what it has read, unless Redis is away. The broker keeps later messages of QoS 1 for the next start. */
  async stop(): Promise<void> {
    this.subscription.deaf = true;
    if (this.connection.ready) await this.writing;
    await this.subscription.close();
  }

  private take({ topic, payload, qos, dup, retain }: IPublishPacket): void {
    this.messages++;
    this.unwritten = true;
    this.writing ??= this.write().catch(this.fail);
    if (qos === 0 && this.writer.backlog >= MAX_BACKLOG) return this.rejects.add(OVERFLOW);
    // A message that is sent again may be in Redis already. With a new arrival time, it would count twice.
    const { batches, rejects, notes } = this.reader.read(payload, {
      arrival: Date.now(),
      topic,
      retained: retain || dup,
    });
    for (const batch of batches) {
      this.writer.add(batch);
      if (batch.hold && batch.hold > this.longestHold) this.longestHold = batch.hold;
    }
    for (const reject of rejects) this.rejects.add(dup && reject.code === "retained" ? RESENT : reject);
    for (const note of notes) if (this.notes.size < 100) this.notes.add(note);
  }

  /** One write at a time, so acknowledgements keep their order, and a slow Redis gets larger entries. */
  private async write(): Promise<void> {
    while (this.unwritten) {
      await sleep(LINGER);
      this.unwritten = false;
      const acknowledge = this.subscription.receipt();
      const count = await this.writer.flush();
      this.stored += count;
      acknowledge();
    }
    this.writing = undefined;
  }

  private async keepTrimming(): Promise<void> {
    const { redis } = this.connection;
    for (await sleep(TRIM_INTERVAL); !this.subscription.deaf; await sleep(TRIM_INTERVAL)) {
      if (this.longestHold > 0) await announce(redis, "hold", this.longestHold);
      await trim(redis, this.options.retention);
    }
  }
}

const RESENT = {
  code: "resent",
  reason: "The broker sent a message again, and it has no time of its own, so it might count twice.",
};

const OVERFLOW = {
  code: "overflow",
  reason: `${MAX_BACKLOG} readings are waiting for Redis, so messages of QoS 0 are dropped.`,
};
