// Simulated messages in the shape that each system sends, for the benchmark and the tests.
import type { PresetName } from "../lib/ingest/settings.js";

export interface Sample {
  id: string;
  /** A whole second, in milliseconds. */
  time: number;
  lon: number;
  lat: number;
  value: number;
}

export interface System {
  /** What the user has to set, besides positions. */
  options?: Record<string, string>;
  /** The message has no position, or no time. */
  unplaced?: true;
  untimed?: true;
  /** The id that a sample's sensor gets. */
  idOf?(id: string): string;
  topic?(sample: Sample): string;
  payload(sample: Sample): object | string;
}

const iso = (time: number): string => new Date(time).toISOString();
const local = (time: number): string => iso(time).slice(0, 19);
const nmea = (degrees: number): string => (Math.floor(degrees) * 100 + (degrees % 1) * 60).toFixed(4);

export function sentence(body: string): string {
  const checksum = Buffer.from(body).reduce((sum, byte) => sum ^ byte, 0);
  return `$${body}*${checksum.toString(16).toUpperCase().padStart(2, "0")}`;
}

export const systems: Record<PresetName | "plain", System> = {
  plain: { payload: (sample) => ({ ...sample, time: iso(sample.time) }) },
  bgeigie: {
    payload: ({ id, time, lon, lat, value }) =>
      sentence(`BNRDD,${id},${local(time)}Z,${value},2,4100,A,${nmea(lat)},N,${nmea(lon)},E,41.5,A,8,110`),
  },
  chirpstack: {
    options: { value: "co2" },
    topic: ({ id }) => `application/5/device/${id}/event/up`,
    payload: ({ id, time, lon, lat, value }) => ({
      time: `${local(time)}.000000000+00:00`,
      deviceInfo: { tenantName: "Farm", deviceName: "barn", devEui: id, tags: {} },
      fPort: 2,
      object: { co2: value, latitude: lat, longitude: lon },
      rxInfo: [{ gatewayId: "g1", rssi: -90, location: { latitude: 1, longitude: 1 } }],
    }),
  },
  geojson: {
    options: { value: "level" },
    payload: ({ id, time, lon, lat, value }) => ({
      type: "Feature",
      id,
      properties: { level: value, time },
      geometry: { type: "Point", coordinates: [lon, lat, 99] },
    }),
  },
  openaq: {
    payload: ({ id, time, lon, lat, value }) => ({
      meta: { page: 1, found: 1 },
      results: [
        {
          datetime: { utc: `${local(time)}Z`, local: "1999-01-01T00:00:00+09:00" },
          value,
          coordinates: { latitude: lat, longitude: lon },
          sensorsId: id,
          locationsId: 4,
        },
      ],
    }),
  },
  owntracks: {
    options: { value: "batt" },
    idOf: (id) => `owntracks/${id}/phone`,
    topic: ({ id }) => `owntracks/${id}/phone`,
    payload: ({ time, lon, lat, value }) => ({
      _type: "location",
      batt: value,
      lat,
      lon,
      tid: "ph",
      tst: time / 1000,
      created_at: time / 1000 + 9,
    }),
  },
  purpleair: {
    payload: ({ id, time, lon, lat, value }) => ({
      api_version: "V1",
      time_stamp: time / 1000 + 60,
      fields: ["sensor_index", "last_seen", "latitude", "longitude", "pm2.5", "pm10.0"],
      data: [[id, time / 1000, lat, lon, value, 99]],
    }),
  },
  rtl_433: {
    options: { value: "temperature_C" },
    unplaced: true,
    idOf: (id) => `Probe-TH/1/${id}`,
    payload: ({ id, time, value }) => ({
      time: local(time).replace("T", " "),
      model: "Probe-TH",
      id,
      channel: 1,
      battery_ok: 1,
      temperature_C: value,
    }),
  },
  senml: {
    options: { sensorType: "Cel" },
    payload: ({ id, time, lon, lat, value }) => [
      { bn: id, bt: time / 1000 - 5, t: 5, u: "Cel", v: value },
      { t: 5, u: "lon", v: lon },
      { t: 5, u: "lat", v: lat },
      { t: 5, u: "%EL", v: 80 },
    ],
  },
  "sensor-community": {
    payload: ({ id, time, lon, lat, value }) => ({
      id: 123456,
      timestamp: local(time).replace("T", " "),
      location: { id: 7, latitude: String(lat), longitude: String(lon) },
      sensor: { id, sensor_type: { name: "SDS011" } },
      sensordatavalues: [
        { value_type: "P1", value: "99.00" },
        { value_type: "P2", value: String(value) },
      ],
    }),
  },
  sensorthings: {
    topic: ({ id }) => `v1.1/Datastreams(${id})/Observations`,
    payload: ({ time, lon, lat, value }) => ({
      "@iot.id": 555,
      phenomenonTime: `${iso(time - 60_000)}/${iso(time)}`,
      result: value,
      FeatureOfInterest: { feature: { type: "Point", coordinates: [lon, lat] } },
    }),
  },
  tasmota: {
    options: { value: "Temperature" },
    unplaced: true,
    topic: ({ id }) => `tele/${id}/SENSOR`,
    payload: ({ time, value }) => ({ Time: local(time), BME280: { Temperature: value, Humidity: 50 }, TempUnit: "C" }),
  },
  "things-stack": {
    options: { value: "moisture" },
    topic: ({ id }) => `v3/farm@ttn/devices/${id}/up`,
    payload: ({ id, time, lon, lat, value }) => ({
      end_device_ids: { device_id: id, application_ids: { application_id: "farm" } },
      received_at: `${local(time)}.000000000Z`,
      uplink_message: {
        decoded_payload: { moisture: value },
        rx_metadata: [{ timestamp: 1234567890, location: { latitude: 1, longitude: 1 } }],
        locations: { user: { latitude: lat, longitude: lon, source: "SOURCE_REGISTRY" } },
      },
    }),
  },
  zigbee2mqtt: {
    options: { value: "temperature" },
    unplaced: true,
    untimed: true,
    topic: ({ id }) => `zigbee2mqtt/${id}`,
    payload: ({ value }) => ({ battery: 90, humidity: 40, linkquality: 120, temperature: value }),
  },
};

/** The reader's options for a system, with a table of the samples' positions if it sends none. */
export function optionsFor({ options, unplaced, idOf = String }: System, samples: Sample[]): Record<string, string> {
  const rows = samples.map(({ id, lon, lat }) => `${idOf(id)},${lon},${lat}`);
  return { ...options, ...(unplaced && { positions: ["id,lon,lat", ...rows].join("\n") }) };
}
