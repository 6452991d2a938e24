import type { Fields, Getter } from "./paths.js";
import type { Refusal } from "./rejects.js";

export type Role = "id" | "type" | "lon" | "lat" | "x" | "y" | "time" | "date" | "value";

/**
 * Paths to try before the usual names, or a function that makes a getter from the getters of paths. An empty list says
 * that the system has no such field.
 */
export type FieldRule = string[] | ((find: (path: string) => Getter | undefined) => Getter | undefined);

/** What is particular to one system's payloads. Whatever it leaves out is found by the usual names. */
export interface Preset {
  /** A record is this system's if it has all the keys of one of these lists, */
  marks?: string[][];
  /** or if its topic matches. */
  topic?: RegExp;
  /** Topics that carry no readings. */
  housekeeping?: RegExp;
  /** The records in one of the system's objects. */
  unpack?(payload: Fields): unknown[];
  /** The records in a list whose items depend on each other. */
  unpackList?(items: unknown[]): unknown[];
  /** For a log of sentences: how a line starts, and the record in it. */
  sentence?: { start: RegExp; read(line: string): Fields | Refusal };
  fields?: Partial<Record<Role, FieldRule>>;
  /** The paths of the objects that hold the measurements, where the `value` setting is looked up first. */
  measurements?: string[];
  /** The default of the `hold` setting. */
  hold?: number;
  /** The devices send their local time and no zone. */
  localTime?: true;
}
