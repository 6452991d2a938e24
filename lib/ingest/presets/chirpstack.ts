import type { Preset } from "../preset.js";

/** ChirpStack 4 events. The positions in `rxInfo` are the gateways', so they are not used. */
export const chirpstack: Preset = {
  marks: [["deviceInfo"]],
  topic: /^application\/[^/]+\/device\/[^/]+\/(event|command)\//,
  housekeeping: /\/event\/(join|ack|txack|log|status|integration)$|\/command\/down$/,
  measurements: ["object"],
  fields: {
    id: ["deviceInfo.devEui"],
    lon: ["object.longitude", "object.lon", "location.longitude", "deviceInfo.tags.longitude"],
    lat: ["object.latitude", "object.lat", "location.latitude", "deviceInfo.tags.latitude"],
  },
};
