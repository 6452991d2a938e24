import { claimClientId } from "../distribute/client-id.js";
import { Connection } from "../distribute/connection.js";
import { Ingester } from "../distribute/ingester.js";
import { readerSettings } from "../ingest/settings.js";
import { DAY, MINUTE, SECOND } from "../model/units.js";
import { parseSettings, type SettingsTable } from "../settings/declare.js";
import { choice, duration, flag, list, readAs, text } from "../settings/types.js";
import type { CommandDefinition } from "./command.js";
import { readerSettingsOf } from "./input.js";
import { brokerUrl, log, logProblems, requiredRedis, stopSignal, withPassword } from "./service.js";

const settings = {
  broker: {
    label: "Broker",
    help: "`mqtt://user:password@host:1883`, or `mqtts://` for TLS. The password may be in `MQTT_PASSWORD` instead.",
    type: brokerUrl,
    required: true,
  },
  topic: { label: "Topic", help: "Topic filters between commas, such as `sensors/#`.", type: list, required: true },
  redis: requiredRedis,
  qos: {
    label: "QoS",
    help: "With 1, a message is acknowledged only once it is in Redis. 0 is faster, and loses what is on its way.",
    type: choice(["0", "1"]),
    default: "1",
  },
  group: {
    label: "Group",
    help: "Ingesters in one group share the messages. One that reads the same topics in another way needs its own.",
    type: readAs("a name without /, + or #", (text) => (/[/+#]/.test(text) ? undefined : text)),
    unset: "spatial-field, followed by the value and the sensor type if they are set",
  },
  retention: {
    label: "Retention",
    help: "How long the stream keeps readings.",
    type: duration(SECOND, 3660 * DAY),
    unset: "what the indexes need; 1h until one has said",
  },
  name: {
    label: "Name",
    help: "The name under which the broker keeps this ingester's messages while it is away. Each needs its own.",
    type: text,
    unset: "the host's name and the first number not in use",
    advanced: true,
  },
  session: {
    label: "Session",
    help: "How long the broker keeps an absent ingester's share of the messages.",
    type: duration(0, 30 * DAY),
    default: "10min",
    advanced: true,
  },
  retire: {
    label: "Retire",
    help: "For an ingester that was stopped for good: stores what the broker kept for it, gives up its share and ends.",
    type: flag,
    default: "false",
    advanced: true,
  },
} satisfies SettingsTable;

export const command: CommandDefinition = {
  summary: "Move readings from an MQTT broker to Redis, sharing the work with other ingesters, until stopped.",
  settings: { ...settings, ...readerSettings },
  examples: ["ingest --broker mqtt://127.0.0.1 --topic 'sensors/#' --redis redis://127.0.0.1 --value pm25"],
  async run(flags) {
    const given = parseSettings(settings, flags);
    const reader = readerSettingsOf(flags);
    const connection = await Connection.reach(withPassword(given.redis));
    const quantity = [reader.value, reader.sensorType].filter((word) => word !== undefined);
    const group = given.group ?? ["spatial-field", ...quantity].map(encodeURIComponent).join("-");
    const clientId = await claimClientId(connection.redis, `${group}/${given.topic}`, given.name);
    const broker = withPassword(given.broker, "MQTT_PASSWORD");
    const ingester = new Ingester(
      connection,
      { ...given, broker, group, clientId, qos: given.qos === "1" ? 1 : 0 },
      reader,
    );

    const report = (): void => {
      for (const line of [...ingester.notes, ...ingester.rejects.lines()]) log(line);
      ingester.notes.clear();
      ingester.rejects.clear();
      log(`${ingester.stored} readings stored, from ${ingester.messages} messages`);
    };
    const serve = async (): Promise<void> => {
      const stopped = stopSignal();
      await ingester.start();
      logProblems(connection, "Redis is back");
      logProblems(ingester.subscription, "The broker is back");
      log(`Reading ${given.topic.join(", ")} from ${broker.host} into ${connection.address}, as ${clientId}`);
      // The first report comes soon: it is the one that shows a wrong setting.
      setTimeout(report, 5 * SECOND);
      setInterval(report, MINUTE);
      await (given.retire ? Promise.race([ingester.retire(), stopped]) : stopped);
      await ingester.stop();
    };
    await Promise.race([serve(), ingester.failure]);
    report();
    process.exit();
  },
};
