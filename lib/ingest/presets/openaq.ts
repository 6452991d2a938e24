import type { Preset } from "../preset.js";

/** OpenAQ 3: measurements, latest values and archive files. An average is timed by the end of its period. */
export const openaq: Preset = {
  marks: [["parameter", "period"], ["sensorsId"], ["sensors_id"]],
  fields: {
    id: ["sensorsId", "sensors_id"],
    type: ["parameter.name", "parameter"],
    time: ["period.datetimeTo.utc", "datetime.utc", "datetime"],
  },
};
