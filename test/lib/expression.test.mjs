import assert from "node:assert/strict";
import fc from "fast-check";
import { compile } from "../../dist/lib/expression/compile.js";
import { expressionLanguage, parseExpression } from "../../dist/lib/expression/grammar.js";
import { FUNCTIONS } from "../../dist/lib/expression/functions.js";
import { Language, placeOf, read } from "../../dist/lib/expression/language.js";
import { faultOf, namesIn } from "../../dist/lib/expression/tree.js";

const evaluate = (text, values = {}) =>
  compile(parseExpression(text), Object.keys(values))(Float64Array.from(Object.values(values)));
const fault = (text, values) => Object.values(faultOf(() => evaluate(text, values)) ?? {}).join(" ");

describe("expressions", () => {
  for (const [text, expected] of [
    ["a-1", 2],
    ["a--1", 4],
    ["10 - 4 - 3", 3],
    ["1 + 2 * a ^ 2", 19],
    ["-a^2", -9],
    ["2^-1", 0.5],
    ["2^3^2", 512],
    ["2^-1^2", 0.5],
    ["-7 % a", 2],
    [".5 + 1. + 2.5e-1 + 1E2", 101.75],
    ["1 < a <= 3", 1],
    ["5 > 4 > a > 3", 0],
    ["a = 3 and not a <> 3", 1],
    ["1 or 1 and 0", 1],
    ["1 XOR 1 || !1", 0],
    ["notes + order", 3],
    ["a /* one /* ( two */ still one */ + 1 // the rest )", 4],
    ["MAX(1, a, 2) + min(4, 5)", 7],
    ["if(a > 2, 10, nodata)", 10],
    ["coalesce(nodata, nodata, a, 4)", 3],
    ["round(-2.5) + clamp(9, 0, a)", 0],
    ["arcsin(1) * 2 / PI", 1],
    ["température * 2", 8],
  ]) {
    it(`${text} is ${expected}`, () =>
      assert.equal(evaluate(text, { a: 3, notes: 1, order: 2, température: 4 }), expected));
  }

  it("agree with direct evaluation of random trees, written with the fewest brackets", () => {
    const operators = [
      ["+", 1, (a, b) => a + b],
      ["-", 1, (a, b) => a - b],
      ["*", 2, (a, b) => a * b],
      ["/", 2, (a, b) => a / b],
    ];
    const leaf = (text, value) => ({ text, value, rank: 3 });
    const within = ({ text, rank }, least) => (rank < least ? `(${text})` : text);
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 5 },
        fc.oneof(
          fc.constant(leaf("a", 1.7)),
          fc.nat(99).map((n) => leaf(`${n}`, n)),
        ),
        tie("tree").map((inner) => leaf(`-${within(inner, 3)}`, -inner.value)),
        fc.tuple(tie("tree"), fc.constantFrom(...operators), tie("tree")).map(([a, [symbol, rank, f], b]) => ({
          text: within(a, rank) + symbol + within(b, rank + 1),
          value: f(a.value, b.value),
          rank,
        })),
      ),
    }));
    fc.assert(
      fc.property(tree, ({ text, value }) => assert.equal(evaluate(text, { a: 1.7 }), value)),
      { seed: 1, numRuns: 200 },
    );
  });

  it("carry no data through every operator and function", () => {
    const operators = ["+", "-", "*", "/", "%", "^", "<", "<=", ">", ">=", "=", "!=", "and", "or", "xor"];
    const calls = [...FUNCTIONS]
      .filter(([name]) => !["coalesce", "isnodata"].includes(name))
      .map(([name, { least }]) => `${name}(${["gap", "0", "0"].slice(0, least)})`);
    for (const text of [...operators.flatMap((o) => [`gap ${o} 0`, `1 ${o} gap`]), "not gap", ...calls]) {
      assert.equal(evaluate(text, { gap: NaN }), NaN, text);
    }
  });

  it("say where a fault is and what was expected", () => {
    assert.equal(fault("1 +\n  * 2"), '2 3 expected a value, but found "*"');
    assert.equal(fault("(1 + 2"), '1 7 expected ")" or an operator, but the text ends');
    assert.equal(fault("1 + 2)"), '1 6 expected an operator or the end, but found ")"');
    assert.equal(fault("1 + /* x */ tmep", { temp: 1, rh: 2 }), '1 13 unknown name "tmep"; expected temp or rh');
    assert.equal(fault("2 * sqrt(1, 2)"), "1 5 sqrt takes 1 value, not 2");
    assert.equal(fault("1 /* a /* b */"), '1 3 this comment has no "*/"');
  });

  it("know nothing of JavaScript's names", () => {
    for (const name of ["constructor", "__proto__", "process", "toString"]) {
      assert.match(fault(name), /unknown name/);
      assert.match(fault(`${name}(1)`), /unknown function/);
    }
  });

  it("have limits on length, nesting and chains", () => {
    assert.equal(evaluate(`${"abs(".repeat(32)}1${")".repeat(32)}`), 1);
    assert.equal(evaluate(`0${"+1".repeat(256)}`), 256);
    assert.match(fault("(".repeat(5000)), /^1 33 .* limit of 32/);
    assert.match(fault("/*".repeat(5000)), /limit of 32/);
    assert.match(fault("1".repeat(20_001)), /limit of 20,000 characters/);
    for (const link of ["+1", "^1", "<1", " or 1"]) assert.match(fault(`1${link.repeat(1000)}`), /limit of 256/);
    assert.match(fault(`${"!".repeat(3000)}1`), /limit of 256/);
    assert.match(fault("0 < (0 < 1 < 2) < 2"), /join them with "and"/);
  });

  it("are inherited by other languages", () => {
    const language = new Language(
      `Lets <: Expression {
        Lets = Let+
        Let = keyword<"let"> name "=" Expr quoted? ";"
      }`,
      // eslint-disable-next-line no-unused-vars -- Ohm counts an action's parameters
      { Let: (_let, name, _is, value, label, _end) => [read(name), placeOf(name), namesIn(read(value)), read(label)] },
      expressionLanguage,
    );
    assert.deepEqual(language.parse("let a = 1;\nLET b = 2 * a 'it''s';", "Lets")[1], [
      "b",
      { line: 2, column: 5 },
      [{ kind: "name", name: "a", line: 2, column: 13 }],
      ["it's"],
    ]);
    assert.throws(() => language.parse("var a", "Lets"), /line 1, column 1: expected "let", but found "var"/);
  });
});
