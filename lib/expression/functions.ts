/** Computes an expression from the values of its names, each in its own slot. */
export type Evaluator = (slots: Float64Array) => number;

export interface Operation {
  least: number;
  most: number;
  build(...operands: Evaluator[]): Evaluator;
}

/** Takes as many operands as `build` does. */
function fixed(build: Operation["build"]): Operation {
  return { least: build.length, most: build.length, build };
}

const unary = (f: (a: number) => number): Operation => fixed((a) => (slots) => f(a(slots)));
const binary = (f: (a: number, b: number) => number): Operation => fixed((a, b) => (slots) => f(a(slots), b(slots)));

function folded(f: (a: number, b: number) => number): Operation {
  const { build } = binary(f);
  const halves = (...operands: Evaluator[]): Evaluator => {
    const half = operands.length >> 1;
    return half === 0 ? operands[0] : build(halves(...operands.slice(0, half)), halves(...operands.slice(half)));
  };
  return { least: 2, most: Infinity, build: halves };
}

/** 1 or 0, or no data if an operand has none. */
function test(holds: (a: number, b: number) => boolean): Operation {
  return binary((a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : +holds(a, b)));
}

const ordered = (a: number, b: number): number => (a <= b ? 1 : a > b ? 0 : NaN);

// JavaScript has NaN ** 0 = 1.
const power = binary((a, b) => (b === 2 ? a * a : Number.isNaN(a) ? NaN : a ** b));

/** No data is NaN. Every operation passes it on, but for `if`'s other branch, `coalesce` and `isnodata`. */
export const OPERATORS: ReadonlyMap<string, Operation> = new Map(
  Object.entries<Operation>({
    "+": fixed((a, b) => (slots) => a(slots) + b(slots)),
    "-": fixed((a, b) => (slots) => a(slots) - b(slots)),
    "*": fixed((a, b) => (slots) => a(slots) * b(slots)),
    "/": fixed((a, b) => (slots) => a(slots) / b(slots)),
    "%": binary((a, b) => a - b * Math.floor(a / b)),
    "^": power,
    neg: fixed((a) => (slots) => -a(slots)),
    "<": test((a, b) => a < b),
    "<=": test((a, b) => a <= b),
    ">": test((a, b) => a > b),
    ">=": test((a, b) => a >= b),
    "=": test((a, b) => a === b),
    "!=": test((a, b) => a !== b),
    and: test((a, b) => a !== 0 && b !== 0),
    or: test((a, b) => a !== 0 || b !== 0),
    xor: test((a, b) => (a !== 0) !== (b !== 0)),
    between: fixed((a, low, high) => (slots) => {
      const value = a(slots);
      return ordered(low(slots), value) * ordered(value, high(slots));
    }),
    in: {
      least: 2,
      most: Infinity,
      build:
        (a, ...list) =>
        (slots) => {
          const value = a(slots);
          return Number.isNaN(value) ? NaN : +list.some((member) => member(slots) === value);
        },
    },
    not: unary((a) => (Number.isNaN(a) ? NaN : +(a === 0))),
  }),
);

/** Angles are radians. */
export const FUNCTIONS: ReadonlyMap<string, Operation> = new Map(
  Object.entries({
    abs: unary(Math.abs),
    sign: unary(Math.sign),
    floor: unary(Math.floor),
    ceil: unary(Math.ceil),
    round: unary((a) => Math.sign(a) * Math.round(Math.abs(a))),
    sqrt: unary(Math.sqrt),
    pow: power,
    exp: unary(Math.exp),
    ln: unary(Math.log),
    log: unary(Math.log),
    log10: unary(Math.log10),
    log2: unary(Math.log2),
    sin: unary(Math.sin),
    cos: unary(Math.cos),
    tan: unary(Math.tan),
    asin: unary(Math.asin),
    acos: unary(Math.acos),
    atan: unary(Math.atan),
    arcsin: unary(Math.asin),
    arccos: unary(Math.acos),
    arctan: unary(Math.atan),
    atan2: binary(Math.atan2),
    sinh: unary(Math.sinh),
    cosh: unary(Math.cosh),
    tanh: unary(Math.tanh),
    radians: unary((degrees) => (degrees * Math.PI) / 180),
    degrees: unary((radians) => (radians * 180) / Math.PI),
    hypot: folded((a, b) => Math.sqrt(a * a + b * b)),
    min: folded(Math.min),
    max: folded(Math.max),
    clamp: fixed((a, low, high) => (slots) => Math.min(Math.max(a(slots), low(slots)), high(slots))),
    if: fixed((condition, yes, no) => (slots) => {
      const truth = condition(slots);
      return truth ? yes(slots) : truth === 0 ? no(slots) : NaN;
    }),
    coalesce: folded((a, b) => (Number.isNaN(a) ? b : a)),
    isnodata: unary((a) => +Number.isNaN(a)),
  }),
);

/** In any case. A slot or a constant of the same name comes first. */
export const CONSTANTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ pi: Math.PI, true: 1, false: 0, nodata: NaN }),
);
