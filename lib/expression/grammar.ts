import { Language, type Node, placeOf, read } from "./language.js";
import { checkChain } from "./limits.js";
import { call, type Expression, TextError } from "./tree.js";

// Chains are repetitions, so that only brackets make the parser recurse.
const GRAMMAR = String.raw`Expression {
  Expr       = Either
  Either     = Exclusive (orOperator Exclusive)*
  Exclusive  = Both (xorOperator Both)*
  Both       = Negation (andOperator Negation)*
  Negation   = notOperator* Test
  Test       = Comparison
  Comparison = Sum (comparator Sum)*
  Sum        = Product (addOperator Product)*
  Product    = Signed (multiplyOperator Signed)*
  Signed     = sign* Power
  Power      = Primary (powerOperator Exponent)*
  Exponent   = sign* Primary
  Primary    = Brackets | Call | Variable | Literal
  Brackets   = open Expr ")"
  Call       = callee "(" ListOf<Expr, ","> ")"
  Variable   = variable
  Literal    = literal

  orOperator       (an operator) = keyword<"or"> | "||"
  xorOperator      (an operator) = keyword<"xor">
  andOperator      (an operator) = keyword<"and"> | "&&"
  comparator       (an operator) = "<=" | ">=" | "<>" | "!=" | "==" | "<" | ">" | "="
  addOperator      (an operator) = "+" | "-"
  multiplyOperator (an operator) = "*" | "/" | "%"
  powerOperator    (an operator) = "^"
  notOperator      (a value) = keyword<"not"> | "!"
  sign             (a value) = "+" | "-"
  open             (a value) = "("
  callee           (a value) = name &(spaces "(")
  variable         (a value) = name
  literal          (a value) = number

  name   (a name) = ~reserved (letter | "_") namePart*
  number (a number) = (decimal | fraction) exponent?
  decimal = digit+ ("." digit*)?
  fraction = "." digit+
  exponent = ("e" | "E") ("+" | "-")? digit+
  quoted (quoted text) = "\"" (~("\"" | "\n") any)* "\"" | "'" ("''" | ~("'" | "\n") any)* "'"
  namePart = alnum | "_"
  reserved = keyword<"and"> | keyword<"or"> | keyword<"xor"> | keyword<"not">
  whole<word> = word ~namePart

  space += comment | "\u00a0" | "\ufeff"
  comment = blockComment | lineComment
  blockComment = "/*" (blockComment | ~"*/" any)* "*/"
  lineComment = "//" (~"\n" any)*
}`;

const SPELLINGS: Partial<Record<string, string>> = { "||": "or", "&&": "and", "!": "not", "==": "=", "<>": "!=" };

function operation(operator: Node, operands: Expression[]): Expression {
  const name = operator.sourceString.toLowerCase();
  return call(SPELLINGS[name] ?? name, operands, placeOf(operator));
}

function leftToRight(first: Node, operators: Node, rest: Node): Expression {
  return read<Expression[]>(rest).reduce((left, right, i) => operation(operators.child(i), [left, right]), read(first));
}

function signed(signs: Node, operand: Expression): Expression {
  const negative = signs.children.filter((sign) => sign.sourceString === "-").length % 2 === 1;
  return negative ? call("neg", [operand], placeOf(signs.child(0))) : operand;
}

/**
 * The expressions of queries, algebra and PILOTS. A grammar that inherits from `Expression` may use `Expr`, `Sum` (no
 * comparisons), `name`, `number`, `quoted` and `keyword<"word">`, and add to `reserved`.
 */
export const expressionLanguage = new Language(GRAMMAR, {
  Expr: (expression) => checkChain(read(expression)),
  Either: leftToRight,
  Exclusive: leftToRight,
  Both: leftToRight,
  Negation: (nots, operand) =>
    nots.children.reduceRight((inner, not) => operation(not, [inner]), read<Expression>(operand)),
  Comparison(first, comparators, rest) {
    // As in mathematics, a < b < c means a < b and b < c.
    const sides = [read<Expression>(first), ...read<Expression[]>(rest)];
    const pairs = comparators.children.map((comparator, i) => operation(comparator, sides.slice(i, i + 2)));
    // A middle term is used twice, which nesting would make exponential.
    const nested = sides.slice(1, -1).find(holdsComparison);
    if (nested) throw new TextError(nested, 'a comparison cannot stand between two others; join them with "and"');
    return pairs.length === 0 ? sides[0] : pairs.reduce((left, right) => call("and", [left, right], right));
  },
  Sum: (first, operators, rest) => checkChain(leftToRight(first, operators, rest)),
  Product: leftToRight,
  Signed: (signs, operand) => signed(signs, read(operand)),
  Power(base, operators, exponents) {
    const raise = (operand: Node, i: number, exponent?: Expression): Expression =>
      exponent ? operation(operators.child(i), [read(operand), exponent]) : read(operand);
    const exponent = exponents.children.reduceRight<Expression | undefined>(
      (right, { children: [signs, operand] }, i) => signed(signs, raise(operand, i + 1, right)),
      undefined,
    );
    return raise(base, 0, exponent);
  },
  Brackets: (_open, expression) => read(expression),
  Call: (name, _open, operands) => call(name.sourceString.toLowerCase(), read(operands), placeOf(name)),
  Variable: (name): Expression => ({ kind: "name", name: name.sourceString, ...placeOf(name) }),
  Literal: (number): Expression => ({ kind: "number", value: Number(number.sourceString), ...placeOf(number) }),
  number() {
    return Number(this.sourceString);
  },
  quoted(open) {
    const text = this.sourceString.slice(1, -1);
    return open.sourceString === "'" ? text.replaceAll("''", "'") : text;
  },
});

function holdsComparison(expression: Expression): boolean {
  return expression.kind === "call" && (/[<=>]/.test(expression.name) || expression.operands.some(holdsComparison));
}

/** Throws a TextError. */
export function parseExpression(text: string): Expression {
  return expressionLanguage.parse(text, "Expr");
}
