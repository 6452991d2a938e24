import { EventEmitter } from "node:events";
import { connect, type IPublishPacket, type MqttClient } from "mqtt";
import { InputError } from "../model/errors.js";
import { SECOND } from "../model/units.js";
import { causeOf } from "./connection.js";

/** How many unacknowledged messages the broker may send. */
const RECEIVE_MAXIMUM = 20_000;
const PUBACK_HEAD = 0x4002;
/** MQTT.js reads no further until it may acknowledge a message. Told of an error, it reads on and does not. */
const NOT_YET = new Error("the message is not in Redis yet");

export interface SubscriptionOptions {
  broker: URL;
  topic: string[];
  group: string;
  qos: 0 | 1;
  clientId: string;
  /** For how many milliseconds the broker keeps this client's messages while it is away. */
  session: number;
}

/** One member of an MQTT 5 shared subscription, which acknowledges messages only when told to. */
export class Subscription extends EventEmitter<{ change: [] }> {
  /** Why the broker cannot be used now. */
  problem?: string;
  /** While it is set, messages are neither taken nor acknowledged. */
  deaf = false;
  private readonly client: MqttClient;
  private readonly filters: string[];
  /** The packet ids of the messages on the present connection that are still to be acknowledged. */
  private unacknowledged: number[] = [];

  constructor(
    private readonly options: SubscriptionOptions,
    take: (message: IPublishPacket) => void,
  ) {
    super();
    const { broker, topic, group, clientId, session } = options;
    this.filters = topic.map((filter) => `$share/${group}/${filter}`);
    this.client = connect(broker.href, {
      protocolVersion: 5,
      clientId,
      clean: false,
      manualConnect: true,
      resubscribe: false,
      reconnectOnConnackError: true,
      connectTimeout: 10 * SECOND,
      properties: { sessionExpiryInterval: Math.ceil(session / SECOND), receiveMaximum: RECEIVE_MAXIMUM },
    });
    this.client.handleMessage = (message, next) => {
      if (!this.deaf) {
        if (message.qos > 0) this.unacknowledged.push(message.messageId as number);
        take(message);
      }
      next(message.qos > 0 ? NOT_YET : undefined);
    };
    this.client.on("error", (error) => this.report(causeOf(error)));
    this.client.on("close", () => {
      this.unacknowledged = [];
      if (!this.client.disconnecting && !this.problem) this.report("it closed the connection");
    });
    this.client.on("connect", () => void this.subscribe());
  }

  /** Throws an InputError if the first attempt fails. Later, it reconnects by itself. */
  async start(): Promise<void> {
    const changed = EventEmitter.once(this, "change");
    this.client.connect();
    await changed;
    if (this.problem) throw new InputError(this.problem);
  }

  /** Returns a function that acknowledges the messages that have come since the last call. */
  receipt(): () => void {
    const ids = this.unacknowledged.splice(0);
    const { stream } = this.client;
    return () => {
      // On a later connection, the broker sends them again and the ids may be other messages'.
      if (ids.length === 0 || !stream.writable) return;
      const packets = Buffer.allocUnsafe(4 * ids.length);
      ids.forEach((id, i) => packets.writeUInt32BE((PUBACK_HEAD << 16) | id, 4 * i));
      stream.write(packets);
    };
  }

  /** Has the broker give this member's share to the others from now on. */
  async leave(): Promise<void> {
    await this.client.unsubscribeAsync(this.filters);
  }

  close(): Promise<void> {
    return this.client.endAsync(!this.client.connected);
  }

  private async subscribe(): Promise<void> {
    try {
      await this.client.subscribeAsync(this.filters, { qos: this.options.qos });
      this.problem = undefined;
      this.emit("change");
    } catch (error) {
      this.report(causeOf(error));
    }
  }

  private report(cause: string): void {
    const advice = "check that it runs, speaks MQTT 5, and lets this user subscribe to these topics";
    this.problem = `cannot use the broker at ${this.options.broker.host} (${cause}): ${advice}`;
    this.emit("change");
  }
}
