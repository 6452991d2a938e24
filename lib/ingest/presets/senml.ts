import { type Fields, isObject } from "../paths.js";
import type { Preset } from "../preset.js";
import { quote, Refusal } from "../rejects.js";

/** RFC 8428 counts a time below this from now, not from the epoch. */
const RELATIVE_BELOW = 2 ** 28;

/** SenML packs in JSON. A reading's type is its name, or else its unit; its sensor is the base name. */
export const senml: Preset = {
  marks: [["bn"], ["bt"], ["n", "v"], ["u", "v"]],
  unpack: (record) => resolve([record]),
  unpackList: resolve,
  measurements: ["named"],
};

const textOf = (given: unknown): string => (typeof given === "string" ? given : "");
const numberOf = (given: unknown): number => (given === undefined ? 0 : typeof given === "number" ? given : NaN);

function resolve(pack: unknown[]): unknown[] {
  const places = new Map<string, Fields>();
  const records: unknown[] = [];
  const unplaced: [record: Fields, moment: string][] = [];
  let bn: unknown, bt: unknown, bu: unknown, bv: unknown;

  for (const item of pack) {
    if (!isObject(item)) {
      records.push(item);
      continue;
    }
    const mustUnderstand = Object.keys(item).find((label) => label.endsWith("_"));
    if (mustUnderstand) {
      return [
        new Refusal("bad-payload", `the SenML pack may not be used without knowing its ${quote(mustUnderstand)}`),
      ];
    }
    ({ bn = bn, bt = bt, bu = bu, bv = bv } = item);
    if (item.v === undefined) continue;
    const [name, unit] = [textOf(item.n), textOf(item.u ?? bu)];
    const id = textOf(bn) || name;
    const seconds = numberOf(bt) + numberOf(item.t);
    const value = typeof item.v === "number" ? item.v + numberOf(bv) : item.v;
    const moment = `${seconds} ${textOf(bn)}`;

    if (unit === "lon" || unit === "lat") {
      const place = places.get(moment) ?? { id };
      places.set(moment, place);
      place[unit] = value;
      continue;
    }
    const type = (textOf(bn) && name) || unit;
    const time = seconds === 0 ? undefined : seconds < RELATIVE_BELOW ? { secondsFromArrival: seconds } : seconds;
    const record = { id, type, time, lon: undefined, lat: undefined, value, named: { [unit]: value, [type]: value } };
    records.push(record);
    unplaced.push([record, moment]);
  }

  for (const [record, moment] of unplaced) {
    const place = places.get(moment);
    record.lon = place?.lon;
    record.lat = place?.lat;
  }
  // Each device's last position also goes first, as a position message, for measurements with none at their time.
  const last = new Map([...places.values()].map((place) => [place.id, place]));
  return [...last.values(), ...records];
}
