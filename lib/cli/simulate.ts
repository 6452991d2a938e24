import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { csvLine } from "../formats/csv.js";
import { InputError, messageOf, SettingError } from "../model/errors.js";
import type { Reading } from "../model/reading.js";
import { DAY, formatTime, MINUTE } from "../model/units.js";
import { parseSettings, type SettingsOf, type SettingsTable } from "../settings/declare.js";
import { feedSettings, simulatorSettings } from "../settings/simulator.js";
import { choice, duration, instant, text } from "../settings/types.js";
import { Feed } from "../simulate/feed.js";
import { Simulator } from "../simulate/simulator.js";
import type { CommandDefinition } from "./command.js";
import { brokerUrl, stopSignal, withPassword } from "./service.js";

/** A fixed start makes the same command write the same file. */
const CSV_START = Date.UTC(2025, 0, 1);
const CSV_DURATION = 5 * MINUTE;

const settings = {
  out: { label: "File", help: "The CSV file to write.", type: text, unset: "stdout" },
  broker: {
    label: "Broker",
    help: "Publishes JSON to this MQTT broker instead of writing a CSV. The password may be in `MQTT_PASSWORD`.",
    type: brokerUrl,
  },
  duration: {
    label: "Duration",
    help: "How much time to simulate.",
    type: duration(1, 3660 * DAY),
    unset: "5min; to a broker without `--start`, until Ctrl-C",
  },
  start: {
    label: "Start",
    help: "The ISO time at which readings begin. With it, a broker gets them as fast as it takes them.",
    type: instant,
    unset: `${formatTime(CSV_START)}; to a broker, now, in real time`,
  },
  ...simulatorSettings,
  ...feedSettings,
  qos: {
    label: "QoS",
    help: "The MQTT quality of service: 0, 1 or 2.",
    type: choice(["0", "1", "2"]),
    default: "0",
    advanced: true,
  },
} satisfies SettingsTable;

type Settings = SettingsOf<typeof settings>;

export const command: CommandDefinition = {
  summary: "Simulate sensors in a drifting plume, to a CSV or an MQTT broker.",
  settings,
  examples: [
    "simulate --out cars.csv",
    "simulate --broker mqtt://127.0.0.1:1883 --sensors 250000 --batch 1000",
    "simulate --extent 0,0,60,30 --motion fixed --sensors 40 --background 20 --peak 27 --noise 0.1",
  ],
  async run(flags) {
    const given = parseSettings(settings, flags);
    if (given.broker && given.out) throw new SettingError("out", "give --out or --broker, not both");
    const { sent, skipped } = await (given.broker
      ? publish(given, withPassword(given.broker, "MQTT_PASSWORD"))
      : writeCsv(given));
    const behind = skipped > 0 ? `; skipped ${skipped} to keep up (a larger --batch is faster)` : "";
    console.error(`${sent} simulated readings${behind}`);
  },
};

async function writeCsv(given: Settings): Promise<Feed> {
  const { start = CSV_START, duration = CSV_DURATION, sensorType, out } = given;
  const feed = new Feed(new Simulator(given, start), { batch: 1, until: start + duration });
  const header = `id,time,${given.extent ? "x,y" : "lon,lat"},value${sensorType ? ",sensorType" : ""}\n`;
  const ending = sensorType ? `,${csvLine([sensorType])}` : "\n";
  const row = (reading: Reading): string => {
    const position = "lon" in reading ? `${reading.lon},${reading.lat}` : `${reading.x},${reading.y}`;
    return `${reading.id},${new Date(reading.time).toISOString()},${position},${reading.value}${ending}`;
  };
  async function* text(): AsyncGenerator<string> {
    yield header;
    for await (const readings of feed) yield readings.flat().map(row).join("");
  }
  await pipeline(text, out ? createWriteStream(out) : process.stdout);
  return feed;
}

async function publish(given: Settings, broker: URL): Promise<Feed> {
  const live = given.start === undefined;
  const start = given.start ?? Date.now();
  const stop = new AbortController();
  const feed = new Feed(new Simulator(given, start), {
    batch: given.batch,
    until: start + (given.duration ?? (live ? Infinity : CSV_DURATION)),
    now: live ? Date.now : undefined,
    signal: stop.signal,
  });

  const { connectAsync } = await import("mqtt");
  const failure = (what: string, error: unknown): InputError => {
    const causes = error instanceof AggregateError ? error.errors : [error];
    return new InputError(`${what} the broker at ${broker.host}: ${messageOf(causes[0])}`);
  };
  const client = await connectAsync(broker.href, { reconnectPeriod: 0, connectTimeout: 10_000 }, false).catch(
    (error: unknown) => Promise.reject(failure("cannot connect to", error)),
  );
  const lost = new Promise<never>((_, reject) => {
    client.on("error", reject).on("close", () => reject(new Error("it closed the connection")));
  });

  const options = { qos: Number(given.qos) as 0 | 1 | 2 };
  const send = async (): Promise<void> => {
    // mqtt waits for the socket to drain with one listener per message.
    client.stream.setMaxListeners(0);
    for await (const payloads of feed) {
      await Promise.all(payloads.map((payload) => client.publishAsync(given.topic, JSON.stringify(payload), options)));
    }
  };

  void stopSignal().then(() => stop.abort());
  console.error(`Publishing ${given.sensors} simulated sensors to ${broker.host} on ${given.topic}`);
  await Promise.race([send(), lost]).catch((error: unknown) => Promise.reject(failure("lost", error)));
  await client.endAsync();
  return feed;
}
