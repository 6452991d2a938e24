import { type Fields, isObject } from "../paths.js";
import type { Preset } from "../preset.js";

/** Sensor.Community's API, its archive files, and what its firmware posts. P2 is PM2.5 and P1 is PM10. */
export const sensorCommunity: Preset = {
  marks: [["sensordatavalues"], ["sensor_id", "sensor_type", "location"]],
  unpack(payload) {
    if (!Array.isArray(payload.sensordatavalues)) return [payload];
    const measured = Object.create(null) as Fields;
    for (const entry of payload.sensordatavalues as unknown[]) {
      if (isObject(entry) && typeof entry.value_type === "string") measured[entry.value_type] = entry.value;
    }
    return [{ ...payload, measured }];
  },
  measurements: ["measured"],
  fields: {
    // The record's own `id` numbers the measurement, and `sensor_type` is the hardware.
    id: ["sensor.id", "sensor_id", "esp8266id"],
    type: [],
    lon: ["location.longitude"],
    lat: ["location.latitude"],
    value: ["measured.P2", "measured.SDS_P2", "P2"],
  },
};
