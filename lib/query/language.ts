import { type Condition, conditionLanguage } from "../expression/condition.js";
import { Language, type Node, placeOf, read } from "../expression/language.js";
import type { Place } from "../expression/tree.js";

export type Aggregate = "min" | "max" | "avg" | "sum" | "count" | "sensors";

export interface Output extends Place {
  what: "raster" | Aggregate;
  alias?: string;
  /** Those given inside RASTER(…). */
  clauses: Clause[];
}

export type Clause = Place & ({ name: string; text: string; at: Place } | { where: Condition });

/** A query as it was written. */
export interface Statement {
  outputs: Output[];
  clauses: Clause[];
}

/** Those that may stand apart from their number. */
const UNITS = "ms s sec secs second seconds min mins minute minutes h hr hour hours d day days cm m km".split(" ");

const GRAMMAR = String.raw`Query <: Condition {
  Statement = keyword<"select"> NonemptyListOf<Output, ","> keyword<"from"> source Alias? Clause* ";"?
  Output    = (Raster | Count | Aggregate) Alias?
  Alias     = keyword<"as"> word
  Raster    = keyword<"raster"> "(" column "," location ("," Argument)* ")"
  Argument  = name "=" text  -- setting
            | method
  Count     = keyword<"count"> "(" Counted ")"
  Counted   = keyword<"distinct"> stream? idColumn  -- sensors
            | "*" | column
  Aggregate = aggregate "(" column ")"
  Clause    = Where | Range | Setting
  Where     = where Expr
  Range     = squareRange Setting+ "]"  -- square
            | roundRange Setting+ ")"   -- round
  Setting   = joiner* settingName "="? text

  aggregate = keyword<"min"> | keyword<"max"> | keyword<"avg"> | keyword<"sum">
  where       (WHERE) = keyword<"where">
  squareRange (a setting such as WINDOW) = "["
  roundRange  (a setting such as WINDOW) = keyword<"window"> spaces "("
  joiner      (a setting such as WINDOW) = "," | keyword<"with"> | beforeRange
  settingName (a setting such as WINDOW) = ~(where | sqlWord) name
  source (a stream such as sensors) = ~clauseWord name
  column (a value such as sensor.val) = stream? (keyword<"value"> | keyword<"val">)
  method (a method such as st-idw) = bareWord
  text   (its value) = quoted | amounts | ~clauseWord bareWord
  beforeRange = keyword<"window"> spaces &keyword<"range">
  amounts = amount ("=" amount)?
  amount  = number (spacedUnit | letter*) ~(namePart | ".")
  spacedUnit = " "+ unit
  unit    = ${UNITS.map((unit) => `keyword<"${unit}">`).join(" | ")}
  sqlWord = keyword<"group"> | keyword<"order"> | keyword<"having">
  clauseWord = where | keyword<"window"> | keyword<"slide"> | keyword<"with">

  lineComment += "--" (~"\n" any)*
}`;

function setting(name: string, at: Node, value: Node): Clause {
  return { name, text: read(value), at: placeOf(value), ...placeOf(at) };
}

function output(node: Node, what: string, clauses: Clause[] = []): Output {
  return { what: what.toLowerCase() as Output["what"], clauses, ...placeOf(node) };
}

const queryLanguage = new Language(
  GRAMMAR,
  {
    Statement: (_select, outputs, _from, _source, _alias, clauses): Statement => ({
      outputs: read(outputs),
      clauses: read<(Clause | Clause[])[]>(clauses).flat(),
    }),
    Output: (what, alias): Output => ({ ...read<Output>(what), alias: read<string[]>(alias)[0] }),
    Alias: (_as, name) => read(name),
    Raster: (raster, _open, _value, _comma, _location, _commas, rest) => output(raster, "raster", read(rest)),
    Argument_setting: (name, _is, value) => setting(name.sourceString, name, value),
    method: (method) => setting("method", method, method),
    Count: (count, _open, counted) => output(count, /^distinct/i.test(counted.sourceString) ? "sensors" : "count"),
    Aggregate: (name) => output(name, name.sourceString),
    Where: (where, condition): Clause => ({ where: read(condition), ...placeOf(where) }),
    Range_square: (_open, settings) => read(settings),
    Range_round: (_open, settings) => read(settings),
    Setting: (_joiners, name, _is, value) => setting(name.sourceString, name, value),
    text: (text) => read(text),
  },
  conditionLanguage,
  true,
);

/** For an editor to highlight. */
export const QUERY_WORDS =
  "select raster min max avg sum count distinct as from window range slide with where and or xor not in between inside".split(
    " ",
  );

/** Throws a TextError. */
export function parseQuery(text: string): Statement {
  return queryLanguage.parse(text, "Statement");
}
