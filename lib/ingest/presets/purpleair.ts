import type { Preset } from "../preset.js";

/** PurpleAir's API: one sensor, or a table of `fields` and `data`. The reply's own `time_stamp` is not a reading's. */
export const purpleair: Preset = {
  marks: [["api_version", "sensor"], ["api_version", "fields", "data"], ["sensor_index"]],
  unpack(payload) {
    const { fields, data, sensor_index, data_time_stamp } = payload;
    if (!Array.isArray(fields) || !Array.isArray(data)) return [payload];
    const names = fields.map((name) => (typeof name === "string" ? name : ""));
    return data.map((row: unknown) => {
      if (!Array.isArray(row)) return row;
      return { sensor_index, data_time_stamp, ...Object.fromEntries(row.map((cell, at) => [names[at], cell])) };
    });
  },
  measurements: ["sensor", "sensor.stats"],
  fields: {
    id: ["sensor.sensor_index", "sensor_index"],
    time: ["sensor.last_seen", "last_seen", "sensor.stats.time_stamp", "time_stamp", "data_time_stamp"],
    lon: ["sensor.longitude"],
    lat: ["sensor.latitude"],
    value: ["sensor.pm2.5", "pm2.5"],
  },
};
