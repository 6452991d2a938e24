import { checkCondition, type Condition, isTest, replaceTests, type Test } from "../expression/condition.js";
import { call, listOf, namesIn, type Place, TextError } from "../expression/tree.js";
import { nameOf, type Shape, type ShapeSource } from "../geo/shape.js";
import { SettingError } from "../model/errors.js";
import { parseSetting, parseSettings, type SettingsTable } from "../settings/declare.js";
import { type QuerySettings, querySettings } from "../settings/query.js";
import { regionSettings } from "../settings/region.js";
import type { RegionSource } from "../settings/stream-query.js";
import { type Aggregate, type Clause, type Output, parseQuery } from "./language.js";

/** A query as the engine takes it. */
export interface Plan {
  settings: QuerySettings;
  /** The settings that the query's text gives. */
  given: Record<string, string>;
  /** What the raster is called. */
  name?: string;
  /** None for a raster. */
  aggregates?: { name: string; what: Aggregate }[];
  /** The raster's own resolution, where it is not the index's. */
  cell?: number;
  size?: number;
}

/** Throws a TextError for a name that it does not know. */
export type Regions = (name: string, at: Place) => ShapeSource | undefined;

/** WHERE gives these. */
const CONDITIONS = ["sensorType", "mask", "where"];
const CLAUSES: SettingsTable = {
  ...Object.fromEntries(Object.entries(querySettings).filter(([name]) => !CONDITIONS.includes(name))),
  cell: regionSettings.cell,
  size: regionSettings.size,
};
const OTHER_NAMES = new Map(Object.entries({ range: "window", center: "centre", resolution: "cell" }));

export const CLAUSE_WORDS = [...Object.keys(CLAUSES), ...OTHER_NAMES.keys()];

/** `defaults` are settings, as a user writes them, for what the query leaves open. Throws a TextError. */
export function planQuery(text: string, regions: Regions, defaults: object = {}): Plan {
  const { outputs, clauses } = parseQuery(text);
  const raster = outputs.find(({ what }) => what === "raster");
  if (raster && outputs.length > 1) throw new TextError(outputs[1], "a query gives one raster, or else aggregates");

  const given: Record<string, string> = {};
  const conditions: Condition[] = [];
  for (const clause of [...(raster?.clauses ?? []), ...clauses]) {
    if ("where" in clause) conditions.push(...conjunctsOf(clause.where));
    else addSetting(given, clause, raster !== undefined);
  }
  const types = conditions.filter(
    (test): test is Test => isTest(test) && test.about === "type" && test.words.length === 1,
  );
  const [type] = types;
  if (type?.about === "type") given.sensorType = type.words[0];
  const bind = (test: Test): Test => (test.about === "place" ? { ...test, shape: regions(test.region, test) } : test);
  const others = conditions.filter((other) => other !== type).map((other) => checkCondition(replaceTests(other, bind)));
  return {
    settings: {
      ...parseSettings(querySettings, { ...defaults, ...given }),
      where: all(others),
      mask: all(others.filter(isAboutPlace)),
    },
    given,
    ...(raster ? { name: raster.alias } : { aggregates: aggregatesOf(outputs) }),
    cell: parseSetting("cell", regionSettings.cell, given.cell),
    size: given.size === undefined ? undefined : Number(given.size),
  };
}

function addSetting(
  given: Record<string, string>,
  clause: Extract<Clause, { name: string }>,
  forRaster: boolean,
): void {
  const word = clause.name.toLowerCase().replaceAll("_", "");
  const name = OTHER_NAMES.get(word) ?? Object.keys(CLAUSES).find((name) => name.toLowerCase() === word);
  if (!name) {
    const known = listOf(["where", ...Object.keys(CLAUSES), "resolution"].map((name) => name.toUpperCase()));
    throw new TextError(clause, `expected ${known}, but found "${clause.name}"`);
  }
  if (name in given) throw new TextError(clause, `${name} is already set`);
  if (!forRaster && name !== "window" && name !== "slide") throw new TextError(clause, `${name} is only for RASTER`);
  // The paper's st-idw is this idw: every method weighs time.
  given[name] = clause.text.toLowerCase().replace(/^st[-_]/, "");
  try {
    parseSetting(name, CLAUSES[name], given[name]);
  } catch (error) {
    throw error instanceof SettingError ? new TextError(clause.at, `${name} ${error.problem}`) : error;
  }
}

function aggregatesOf(outputs: Output[]): Plan["aggregates"] {
  const names = outputs.map(({ alias, what }) => alias ?? what);
  const twice = names.findIndex((name, i) => names.indexOf(name) < i);
  if (twice >= 0) throw new TextError(outputs[twice], `"${names[twice]}" names two results; rename one with AS`);
  return outputs.map(({ what }, i) => ({ name: names[i], what: what as Aggregate }));
}

export function conjunctsOf(condition: Condition): Condition[] {
  return condition.kind === "call" && condition.name === "and" ? condition.operands.flatMap(conjunctsOf) : [condition];
}

function all(conditions: Condition[]): Condition | undefined {
  return conditions.length > 0 ? conditions.reduce((a, b) => call("and", [a, b], b)) : undefined;
}

function isAboutPlace(condition: Condition): boolean {
  const names = namesIn(condition);
  return names.length > 0 && names.every((name) => isTest(name) && name.about === "place");
}

/** Finds regions by name, in any case. A file that `load` leaves unread may hold any name. */
export function regionsOf(sources: RegionSource[] = [], load = (source: ShapeSource): ShapeSource => source): Regions {
  const known = new Map<string, { name: string; source: ShapeSource }>();
  let unread = false;
  for (const { name, source } of sources) {
    const loaded = load(source);
    if (name) known.set(keyOf(name), { name, source: loaded });
    else if (typeof loaded === "string") unread = true;
    else for (const [name, source] of byName(loaded)) known.set(keyOf(name), { name, source });
  }
  return (name, at) => {
    const found = known.get(keyOf(name));
    if (found || unread) return found?.source;
    const names = [...known.values()].slice(0, 20).map(({ name }) => written(name));
    const hint = names.length > 0 ? `expected ${listOf(names)}` : "no region has a name";
    throw new TextError(at, `unknown region ${written(name)}; ${hint}`);
  };
}

/** An accent may be part of its letter or follow it. */
function keyOf(name: string): string {
  return name.normalize().toLowerCase();
}

/** A region's name as a query has to spell it. */
function written(name: string): string {
  return /^[\p{L}\d_]+$/u.test(name) ? `@${name}` : `@'${name.replaceAll("'", "''")}'`;
}

/** Features of one name make one region. */
function byName({ crs, features }: Shape): Map<string, Shape> {
  const shapes = new Map<string, Shape>();
  for (const feature of features) {
    const name = nameOf(feature);
    if (name !== undefined && !shapes.get(name)?.features.push(feature)) shapes.set(name, { crs, features: [feature] });
  }
  return shapes;
}
