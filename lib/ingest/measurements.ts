import { fieldsOf, type Layout, plainName } from "./layout.js";
import { parsePlain } from "./numbers.js";
import { dig, isObject, stepsOf } from "./paths.js";

/** What a GPS receiver sends. */
const POSITION_PARTS =
  /^(lat(itude)?|lon(g|gitude)?|lng|[xy]|alt(itude)?|acc(uracy)?|[hvp]dop|sat(ellite)?s|fix|speed|course|heading)$/;
const MAX_VISITS = 200;

/** The paths of the numbers in a record that could be its value, as the `value` setting would name them. */
export function measurementsOf(record: unknown, layout: Layout): string[] {
  const taken = Object.values(layout.keyOf);
  const paths: string[] = [];
  let visits = 0;
  const visit = (data: unknown, prefix: string): void => {
    if (!isObject(data) || ArrayBuffer.isView(data)) return;
    for (const key of Object.keys(data)) {
      if (visits++ > MAX_VISITS) return;
      const child = data[key];
      if (taken.includes(prefix + key) || key === "coordinates") continue;
      const numeric = typeof child === "number" || (typeof child === "string" && !Number.isNaN(parsePlain(child)));
      if (!numeric) visit(child, `${prefix}${key}.`);
      else if (!POSITION_PARTS.test(plainName(key))) paths.push(prefix + key);
    }
  };
  const fields = fieldsOf(record, layout);
  const holders = layout.rows ? [] : (layout.preset?.measurements?.filter((holder) => holder !== "*") ?? []);
  for (const holder of holders) visit(dig(fields, stepsOf(holder)), "");
  if (holders.length === 0) visit(fields, "");
  return paths;
}
