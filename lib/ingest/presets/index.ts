import type { PresetName } from "../../settings/reader.js";
import type { Preset } from "../preset.js";
import { bgeigie } from "./bgeigie.js";
import { chirpstack } from "./chirpstack.js";
import { geojson } from "./geojson.js";
import { openaq } from "./openaq.js";
import { owntracks } from "./owntracks.js";
import { purpleair } from "./purpleair.js";
import { rtl433 } from "./rtl433.js";
import { senml } from "./senml.js";
import { sensorCommunity } from "./sensor-community.js";
import { sensorthings } from "./sensorthings.js";
import { tasmota } from "./tasmota.js";
import { thingsStack } from "./things-stack.js";
import { zigbee2mqtt } from "./zigbee2mqtt.js";

export const presets: Record<PresetName, Preset> = {
  bgeigie,
  chirpstack,
  geojson,
  openaq,
  owntracks,
  purpleair,
  rtl_433: rtl433,
  senml,
  "sensor-community": sensorCommunity,
  sensorthings,
  tasmota,
  "things-stack": thingsStack,
  zigbee2mqtt,
};
