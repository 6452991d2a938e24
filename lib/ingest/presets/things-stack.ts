import type { Preset } from "../preset.js";

function coordinate(long: string, short: string): string[] {
  return [
    `uplink_message.decoded_payload.${long}`,
    `uplink_message.decoded_payload.${short}`,
    `uplink_message.locations.user.${long}`,
    `uplink_message.locations.*.${long}`,
    `location_solved.location.${long}`,
  ];
}

/** The Things Stack 3 uplinks. The positions and timestamps in `rx_metadata` are the gateways', so they are not used. */
export const thingsStack: Preset = {
  marks: [["end_device_ids"]],
  topic: /^v3\/[^/]+\/devices\//,
  housekeeping: /\/devices\/[^/]+\/(join|down\/\w+|service\/data)$/,
  measurements: ["uplink_message.decoded_payload"],
  fields: {
    id: ["end_device_ids.device_id"],
    time: ["received_at", "uplink_message.received_at"],
    lon: coordinate("longitude", "lon"),
    lat: coordinate("latitude", "lat"),
  },
};
