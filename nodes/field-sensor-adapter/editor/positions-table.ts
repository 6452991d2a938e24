import { Reader } from "../../../lib/ingest/reader.js";
import type { Position } from "../../../lib/model/reading.js";
import { parseSettings } from "../../../lib/settings/declare.js";
import { readerSettings } from "../../../lib/settings/reader.js";
import { explain } from "../../../lib/ingest/rejects.js";
import { SettingError } from "../../../lib/model/errors.js";
import { isVariable } from "../../shared/editor/settings.js";

export type PositionTable = Map<string, Position>;

/** The `positions` setting as the adapter reads it. A variable gives none. Throws a SettingError. */
export function readTable(text: string): PositionTable | undefined {
  if (isVariable(text)) return undefined;
  const reader = new Reader(parseSettings(readerSettings, {}));
  const [reject] = text.trim() ? reader.learnPositions(text).rejects : [];
  if (reject) throw new SettingError("positions", explain(reject));
  return new Map(reader.positions.export().map(({ id, position }) => [id, position]));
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
