import { isAbsent, isObject } from "../paths.js";
import type { Preset } from "../preset.js";

/** rtl_433 events. Its `id` is a few bits, so a sensor is named `model/channel/id`. */
export const rtl433: Preset = {
  marks: ["battery_ok", "mic", "protocol", "temperature_C", "temperature_F"].map((key) => ["model", key]),
  topic: /^rtl_433\/.*events$/,
  localTime: true,
  fields: {
    id(find) {
      const getters = ["model", "channel", "id"].map(find);
      return (record, topic) =>
        getters
          .map((getter) => getter?.(record, topic))
          .filter((part) => !isAbsent(part) && !isObject(part))
          .join("/");
    },
    type: [],
  },
};
