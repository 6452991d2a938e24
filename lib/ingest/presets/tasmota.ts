import type { Preset } from "../preset.js";

/** Tasmota telemetry. The value is `SCD40.Temperature`, or `Temperature` from the first chip that has one. */
export const tasmota: Preset = {
  marks: [["Time", "TempUnit"]],
  topic: /(^|\/)tele\/(.+\/)?(SENSOR|STATE|LWT|INFO\d)$/,
  housekeeping: /\/(STATE|LWT|INFO\d|RESULT|POWER\d*)$/,
  localTime: true,
  measurements: ["*"],
  fields: {
    id: () => (_, topic) => topic?.replace(/(^|\/)tele\//, "$1").replace(/\/SENSOR$/, ""),
  },
};
