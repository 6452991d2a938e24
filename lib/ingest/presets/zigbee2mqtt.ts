import { DAY } from "../../model/units.js";
import { firstOf } from "../paths.js";
import type { Preset } from "../preset.js";

/** Zigbee2MQTT device states. The id is the friendly name, which may have slashes. Devices report on change. */
export const zigbee2mqtt: Preset = {
  marks: [["linkquality"]],
  topic: /^zigbee2mqtt\//,
  housekeeping: /^[^/]+\/bridge\/|\/(availability|set|get)$/,
  hold: DAY,
  fields: {
    id: (find) =>
      firstOf([find("id"), (_, topic) => topic?.slice(topic.indexOf("/") + 1), find("device.friendlyName")]),
    time: ["last_seen"],
  },
};
