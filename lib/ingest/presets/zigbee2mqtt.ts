import { DAY } from "../../model/units.js";
import type { Preset } from "../preset.js";

/** Zigbee2MQTT device states. The id is the friendly name, which may have slashes. Devices report on change. */
export const zigbee2mqtt: Preset = {
  marks: [["linkquality"]],
  topic: /^zigbee2mqtt\//,
  housekeeping: /^[^/]+\/bridge\/|\/(availability|set|get)$/,
  hold: DAY,
  fields: {
    id: () => (_, topic) => topic?.slice(topic.indexOf("/") + 1),
    time: ["last_seen"],
    // Vibration sensors and lamps have an x and a y that are no position.
    x: [],
    y: [],
  },
};
