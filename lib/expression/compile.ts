import { CONSTANTS, type Evaluator, FUNCTIONS, OPERATORS } from "./functions.js";
import { type Call, type Expression, listOf, type Name, TextError } from "./tree.js";

export type { Evaluator };

const NO_SLOTS = new Float64Array(0);

/**
 * Turns an expression into closures. The value of `names[i]` is read from slot `i`. What depends on no slot is worked
 * out here. Throws a TextError for an unknown name or function.
 */
export function compile(
  expression: Expression,
  names: readonly string[],
  constants: ReadonlyMap<string, number> = new Map(),
): Evaluator {
  const lookUp = (name: Name): Evaluator | number => {
    const slot = names.indexOf(name.name);
    if (slot >= 0) return (slots) => slots[slot];
    const constant = constants.get(name.name) ?? CONSTANTS.get(name.name.toLowerCase());
    if (constant !== undefined) return constant;
    const known = [...names, ...constants.keys()];
    const hint = known.length > 0 ? `; expected ${listOf(known.slice(0, 30))}` : "";
    throw new TextError(name, `unknown name "${name.name}"${hint}`);
  };
  const build = (node: Expression): Evaluator | number => {
    if (node.kind === "number") return node.value;
    if (node.kind === "name") return lookUp(node);
    const operation = operationOf(node);
    const operands = node.operands.map(build);
    const evaluator = operation(...operands.map(asEvaluator));
    return operands.every((operand) => typeof operand === "number") ? evaluator(NO_SLOTS) : evaluator;
  };
  return asEvaluator(build(expression));
}

/** The value of an expression that names only constants. */
export function constantValue(expression: Expression, constants?: ReadonlyMap<string, number>): number {
  return compile(expression, [], constants)(NO_SLOTS);
}

function asEvaluator(built: Evaluator | number): Evaluator {
  return typeof built === "number" ? () => built : built;
}

function operationOf(call: Call): (...operands: Evaluator[]) => Evaluator {
  const { name, operands } = call;
  const operation = OPERATORS.get(name) ?? FUNCTIONS.get(name);
  if (!operation) {
    throw new TextError(call, `unknown function "${name}"; expected ${listOf([...FUNCTIONS.keys()].sort())}`);
  }
  const { least, most, build } = operation;
  if (operands.length >= least && operands.length <= most) return build;
  const wanted = `${least}${most > least ? " or more" : ""} ${most === 1 ? "value" : "values"}`;
  throw new TextError(call, `${name} takes ${wanted}, not ${operands.length}`);
}
