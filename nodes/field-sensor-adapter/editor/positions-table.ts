import { parsePositions } from "../../../lib/ingest/reader.js";
import type { Position } from "../../../lib/model/reading.js";
import { isVariable } from "../../shared/definition.js";

export type PositionTable = Map<string, Position>;

/** The `positions` setting as the adapter reads it. A variable gives none. Throws a SettingError. */
export function readTable(text: string): PositionTable | undefined {
  if (isVariable(text)) return undefined;
  return text.trim() ? parsePositions(text) : new Map();
}

export function writeTable(table: PositionTable): string {
  const [first] = table.values();
  if (!first) return "";
  const rows = [...table].map(([id, position]) => [
    /[",;\t\n]/.test(id) ? `"${id.replaceAll('"', '""')}"` : id,
    ...("lon" in position ? [position.lon, position.lat] : [position.x, position.y]),
  ]);
  return ["lon" in first ? "id,lon,lat" : "id,x,y", ...rows].join("\n");
}
