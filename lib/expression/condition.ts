import type { ShapeSource } from "../geo/shape.js";
import { compile } from "./compile.js";
import { expressionLanguage } from "./grammar.js";
import { Language, type Node, placeOf, read } from "./language.js";
import { call, type Expression, type Name, namesIn, type Place, TextError } from "./tree.js";

/** A question about a reading that is not about a number. In a condition it stands as a name that is 1 or 0. */
export type Test = Name & { name: "test" } & (
    { about: "id" | "type"; words: string[] } | { about: "place"; region: string; shape?: ShapeSource }
  );

/** An expression over a reading's `value` and over tests. */
export type Condition = Expression;

const GRAMMAR = String.raw`Condition <: Expression {
  Test += Inside | Match | Between | Among
  Inside   = inside "(" InsideOperands ")"
  InsideOperands = region ("," location)?  -- regionFirst
                 | location "," region     -- locationFirst
  Match    = label equality word               -- one
           | label in "(" NonemptyListOf<word, ","> ")"  -- any
  Between  = Sum between Sum andOperator Sum
  Among    = Sum in "(" NonemptyListOf<Sum, ","> ")"
  Variable := qualified
  reserved += inside

  inside    (a value) = keyword<"inside">
  label     (a value) = stream? (idColumn | typeColumn)
  qualified (a value) = stream? name
  in        (an operator) = (keyword<"not"> spaces)? keyword<"in">
  between   (an operator) = (keyword<"not"> spaces)? keyword<"between">
  equality   = "==" | "=" | "!=" | "<>"
  stream     = name "."
  idColumn   = keyword<"id"> | keyword<"sensor_id">
  typeColumn = keyword<"type"> | keyword<"sensor_type"> | keyword<"sensorType">
  location (a location such as sensor.loc) = stream? (keyword<"loc"> | keyword<"location">)
  region   (a region such as @Japan) = "@" word
  word     (a word or quoted text) = quoted | bareWord
  bareWord = namePart (namePart | "." | "-" ~"-" | ":")*
}`;

function negatedIf(operator: Node, condition: Condition): Condition {
  return /^(not|!=|<>)/i.test(operator.sourceString) ? call("not", [condition], placeOf(operator)) : condition;
}

function match(label: Node, operator: Node, words: string[]): Condition {
  const about = /type$/i.test(label.sourceString) ? "type" : "id";
  return negatedIf(operator, { kind: "name", name: "test", about, words, ...placeOf(label) } as Test);
}

export function inside(region: string, place: Place, shape?: ShapeSource): Test {
  return { kind: "name", name: "test", about: "place", region, shape, ...place };
}

/** What follows WHERE. */
export const conditionLanguage = new Language(
  GRAMMAR,
  {
    Inside: (_inside, _open, operands) => read(operands),
    InsideOperands_locationFirst: (_location, _comma, region) => read(region),
    region: (at, word) => inside(read(word), placeOf(at)),
    word: (word) => read(word),
    Match_one: (label, operator, word) => match(label, operator, [read(word)]),
    Match_any: (label, operator, _open, words) => match(label, operator, read(words)),
    Between: (value, operator, low, _and, high) =>
      negatedIf(operator, call("between", [value, low, high].map(read<Expression>), placeOf(operator))),
    Among: (value, operator, _open, list) =>
      negatedIf(operator, call("in", [read(value), ...read<Expression[]>(list)], placeOf(operator))),
    Variable(qualified): Name {
      const name = qualified.sourceString.replace(/.*\./, "");
      return { kind: "name", name: /^val(ue)?$/i.test(name) ? "value" : name, ...placeOf(qualified) };
    },
  },
  expressionLanguage,
);

export function isTest(expression: Expression): expression is Test {
  return "about" in expression;
}

export function testsIn(condition: Condition): Test[] {
  return namesIn(condition).filter(isTest);
}

export function replaceTests(condition: Condition, replace: (test: Test) => Expression): Expression {
  if (condition.kind !== "call") return isTest(condition) ? replace(condition) : condition;
  return { ...condition, operands: condition.operands.map((operand) => replaceTests(operand, replace)) };
}

/** Throws a TextError for what no reading can be asked. */
export function checkCondition(condition: Condition): Condition {
  const type = testsIn(condition).find(({ about }) => about === "type");
  if (type) throw new TextError(type, "a query never blends types: it takes one, whatever its other conditions say");
  const label = namesIn(condition).find(({ name }) => /^(sensor_?)?(id|type)$/i.test(name));
  if (label) throw new TextError(label, `expected =, != or IN and a word after ${label.name}`);
  compile(
    replaceTests(condition, (test) => ({ ...test, name: "value" })),
    ["value"],
  );
  return condition;
}

/** Throws a TextError. */
export function parseCondition(text: string): Condition {
  return checkCondition(conditionLanguage.parse(text, "Expr"));
}
