import { parseJson, readShape, type ShapeSource } from "../geo/shape.js";
import type { SettingsTable } from "./declare.js";
import { text } from "./types.js";

/** Without a name, each of its features is a region. */
export interface RegionSource {
  name?: string;
  source: ShapeSource;
}

function readRegions(text: string): RegionSource[] {
  if (text.startsWith("{")) {
    const json = parseJson(text) as Record<string, unknown>;
    if (typeof json.type === "string") return [{ source: readShape(json) }];
    return Object.entries(json).map(([name, shape]) => ({ name, source: readShape(shape) }));
  }
  return text.split(/\s*\n\s*/).map((line) => {
    const [, name, path] = /^(?:@?([^=/\\]+)=)?(.*)$/s.exec(line) ?? [];
    return { name: name?.trim(), source: path.trim() };
  });
}

export const streamQuerySettings = {
  query: {
    label: "Query",
    help: "A window query, such as `SELECT RASTER(val, loc, idw) FROM sensors WINDOW 5min SLIDE 1min`.",
    type: text,
    unset: "a message brings it",
    multiline: true,
  },
  regions: {
    label: "Regions",
    help: "What `@Name` stands for: GeoJSON whose features have a `name`, or lines of `Name=path/to/file.geojson`.",
    type: { read: readRegions },
    unset: "none",
    multiline: true,
  },
} satisfies SettingsTable;
