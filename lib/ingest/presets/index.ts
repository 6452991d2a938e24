// Each preset, under its name in the `preset` setting.
export { bgeigie } from "./bgeigie.js";
export { chirpstack } from "./chirpstack.js";
export { geojson } from "./geojson.js";
export { openaq } from "./openaq.js";
export { owntracks } from "./owntracks.js";
export { purpleair } from "./purpleair.js";
export { rtl433 as rtl_433 } from "./rtl433.js";
export { senml } from "./senml.js";
export { sensorCommunity as "sensor-community" } from "./sensor-community.js";
export { sensorthings } from "./sensorthings.js";
export { tasmota } from "./tasmota.js";
export { thingsStack as "things-stack" } from "./things-stack.js";
export { zigbee2mqtt } from "./zigbee2mqtt.js";
