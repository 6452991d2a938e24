import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** The path of a file in the folder of real readings that SPATIAL_FIELD_DATA names. */
export function dataPath(...parts) {
  const folder = process.env.SPATIAL_FIELD_DATA;
  if (!folder) throw new Error("This test needs real readings: set SPATIAL_FIELD_DATA to their folder");
  const path = resolve(folder, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing; check SPATIAL_FIELD_DATA`);
  return path;
}

/** The path of a file among the real systems' messages, which lie beside the readings. */
export const payloadPath = (...parts) => dataPath("..", "payloads", ...parts);
