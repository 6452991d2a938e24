export type Fields = Record<string, unknown>;

/** Takes one part of a reading from a record: an object, or a table's row. */
export type Getter = (record: unknown, topic: string | undefined) => unknown;

export function isObject(given: unknown): given is Fields {
  return typeof given === "object" && given !== null;
}

export function isAbsent(given: unknown): boolean {
  return given === undefined || given === null || given === "";
}

/** The steps of `a.b[0]["c.d"]`. */
export function stepsOf(path: string): string[] {
  return [...path.matchAll(/\[(["'])(.*?)\1\]|[^.[\]]+/g)].map((match) => match[2] ?? match[0]);
}

/** The key that is `name`, or else differs from it only in letter case. */
export function keyLike(keys: readonly string[], name: string): string | undefined {
  const lower = name.toLowerCase();
  return keys.includes(name) ? name : keys.find((key) => key.toLowerCase() === lower);
}

/** Follows steps into nested data. Several steps may spell one key, as in `pm2.5`, and `*` is any key. */
export function dig(data: unknown, steps: readonly string[], from = 0): unknown {
  if (from === steps.length) return data;
  if (!isObject(data)) return undefined;
  if (steps[from] === "*") {
    const children = Object.values(data).map((child) => dig(child, steps, from + 1));
    return children.find((found) => found !== undefined);
  }
  for (let to = from, name = steps[from]; to < steps.length; name += `.${steps[++to]}`) {
    const found = Object.hasOwn(data, name) ? dig(data[name], steps, to + 1) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

/** A getter for `topic`, `topic[1]` or `topic[-1]`. */
export function topicGetter(path: string): Getter | undefined {
  const match = /^(?:msg\.)?topic(?:\[(-?\d+)\])?$/.exec(path);
  if (!match) return undefined;
  const level = Number(match[1]);
  return Number.isNaN(level) ? (_, topic) => topic : (_, topic) => topic?.split("/").at(level);
}

/** A getter for the first of several that finds something. */
export function firstOf(candidates: (Getter | undefined)[]): Getter | undefined {
  const getters = candidates.filter((getter) => getter !== undefined);
  if (getters.length < 2) return getters[0];
  return (record, topic) => {
    let blank: unknown;
    for (const getter of getters) {
      const found = getter(record, topic);
      if (!isAbsent(found)) return found;
      if (blank === undefined) blank = found;
    }
    return blank;
  };
}
