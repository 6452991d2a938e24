import { readShape, type ShapeSource } from "../geo/shape.js";
import type { SettingType } from "./declare.js";

/** GeoJSON with polygons, or the path of its file. */
export const shape: SettingType<ShapeSource> = { read: (text) => (/^[{[]/.test(text) ? readShape(text) : text) };
