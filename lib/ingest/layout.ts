import type { ReaderSettings } from "./settings.js";
import { dig, type Fields, firstOf, type Getter, keyLike, stepsOf, topicGetter } from "./paths.js";
import type { Preset, Role } from "./preset.js";

/** The likeliest first. */
const USUAL_NAMES: Record<Role, string[]> = {
  id: ["sensorid", "deviceid", "stationid", "deveui", "id", "sensor", "device", "station", "node", "name"],
  type: ["sensortype", "type", "parameter"],
  lon: ["lon", "longitude", "lng", "long"],
  lat: ["lat", "latitude"],
  x: ["x", "easting"],
  y: ["y", "northing"],
  time: ["timestamp", "datetime", "time", "ts", "timestamputc", "datetimeutc", "timeutc", "epoch"],
  date: ["date", "dateutc"],
  value: ["value", "val"],
};
const POSITION_HOLDERS = ["location", "position", "coordinates", "coords", "gps"];
const LIST_HOLDERS = ["readings", "records", "results", "measurements", "sensors", "items", "data", "value"];

export const ROLES = Object.keys(USUAL_NAMES) as Role[];

export function settingOf(role: Role): "value" | `${Exclude<Role, "value">}Field` {
  return role === "value" ? role : `${role}Field`;
}

/** The path that the user gave for a role. `none` says that there is no such field, whatever the records hold. */
export function pathOf(settings: ReaderSettings, role: Role): string | undefined {
  const path = settings[settingOf(role)];
  return path === "none" ? undefined : path;
}

/** Where the parts of a reading are in all records that have the same keys. */
export interface Layout extends Record<Role, Getter | undefined> {
  keys: readonly string[];
  /** The key that each role was found under. */
  keyOf: Partial<Record<Role, string>>;
  /** The keys that a getter may read as a whole. */
  used: ReadonlySet<string>;
  /** The roles that the user gave a path for. A record without one of them is a fault, not a default. */
  required: Record<Role, boolean>;
  /** Whether records are a table's rows, with cells in the order of `keys`. */
  rows: boolean;
  preset?: Preset;
  /** Where an object might hold a list of records. */
  lists: Getter[];
}

/** A key without its case, punctuation and unit. A length other than metres stays, so that `x (km)` is not x. */
export function plainName(key: string): string {
  return key
    .slice(0, 100)
    .toLowerCase()
    .replace(/[([](?!km|ft|feet|mi|cm|mm).*[)\]]/, "")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Finds each role by the user's path, or else the preset's, or else the usual names. */
export function layoutOf(keys: readonly string[], rows: boolean, settings: ReaderSettings, preset?: Preset): Layout {
  const names = keys.map(plainName);
  const keyOf: Layout["keyOf"] = {};
  const used = new Set<string>();

  const cell = (key: string, role?: Role): Getter => {
    if (role) keyOf[role] ??= key;
    used.add(key);
    const column = keys.indexOf(key);
    return rows ? (row) => (row as unknown[])[column] : (record) => (record as Fields)[key];
  };
  const find = (path: string, role?: Role): Getter | undefined => {
    const whole = keyLike(keys, path);
    if (whole !== undefined) return cell(whole, role);
    if (rows) return topicGetter(path);
    const steps = stepsOf(path);
    const present = steps[0] === "*" || steps.some((_, at) => keys.includes(steps.slice(0, at + 1).join(".")));
    return present ? (record) => dig(record, steps) : topicGetter(path);
  };
  const named = (wanted: string[], role?: Role): Getter | undefined => {
    const name = wanted.find((name) => name && names.includes(name));
    return name === undefined ? undefined : cell(keyLike(keys, name) ?? keys[names.indexOf(name)], role);
  };
  // A field that the user named for one role is not also taken for another.
  const claimed = ROLES.map((role) => plainName(pathOf(settings, role) ?? ""));
  const usual = (role: Role): Getter | undefined => {
    const hour = role === "time" && names.includes("date") ? ["hour"] : [];
    return named(
      [...USUAL_NAMES[role], ...hour].filter((name) => !claimed.includes(name)),
      role,
    );
  };
  const measured = (path: string): (Getter | undefined)[] =>
    (preset?.measurements ?? []).map((holder) => find(`${holder}.${path}`));
  const chosen = (path: string, role?: Role): Getter | undefined =>
    find(path, role) ?? find(path.replace(/^(msg\.)?payload\./, ""), role) ?? named([plainName(path)], role);
  const nested = (role: Role): (Getter | undefined)[] => {
    const axis = ["lon", "lat", "x", "y"].indexOf(role);
    if (axis < 0 || rows) return [];
    const paths = axis < 2 ? [...USUAL_NAMES[role], `coordinates[${axis}]`] : [role];
    const holders = keys.filter((_, at) => POSITION_HOLDERS.includes(names[at]));
    return holders.flatMap((holder) => paths.map((path) => find(`${holder}.${path}`)));
  };

  const getterOf = (role: Role): Getter | undefined => {
    const path = settings[settingOf(role)];
    if (path === "none") return undefined;
    if (path) return firstOf([...(role === "value" ? measured(path) : []), chosen(path, role)]);
    // Naming one kind of coordinates rules out the other.
    if ((role === "lon" || role === "lat") && pathOf(settings, "x")) return undefined;
    const rule = preset?.fields?.[role];
    if (Array.isArray(rule) && rule.length === 0) return undefined;
    const own = typeof rule === "function" ? [rule(find)] : (rule ?? []).map((path) => find(path, role));
    return firstOf([...own, usual(role), ...(role === "value" ? measured(role) : nested(role))]);
  };

  const lists = settings.recordsField ? [chosen(settings.recordsField)] : LIST_HOLDERS.map((name) => named([name]));
  const getters = Object.fromEntries(ROLES.map((role) => [role, getterOf(role)])) as Record<Role, Getter | undefined>;
  const required = Object.fromEntries(
    ROLES.map((role) => [role, Boolean(pathOf(settings, role))]),
  ) as Layout["required"];
  return {
    ...getters,
    keys,
    keyOf,
    used,
    required,
    rows,
    preset,
    lists: lists.filter((getter) => getter !== undefined),
  };
}

/** Whether records give their own position. */
export function hasPosition({ lon, lat, x, y }: Layout): boolean {
  return Boolean((lon && lat) || (x && y));
}

/** A record as an object. */
export function fieldsOf(record: unknown, { rows, keys }: Layout): unknown {
  return rows ? Object.fromEntries(keys.map((key, at) => [key, (record as unknown[])[at]])) : record;
}
