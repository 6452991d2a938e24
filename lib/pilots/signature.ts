import { compile, constantValue } from "../expression/compile.js";
import { type Expression, namesIn, TextError } from "../expression/tree.js";
import type { SignatureSyntax } from "./syntax.js";

type Range = [low: number, high: number];
type Constants = ReadonlyMap<string, number>;

/** An error signature: the lines `slope × t + K`, where t is seconds from now. */
export interface Shape {
  slope: number;
  /** The values that K may take, in rising order. */
  allowed: Range[];
}

const mentions = (expression: Expression, names: string[]): boolean =>
  namesIn(expression).some(({ name }) => names.includes(name));

/** Throws a TextError. */
export function shapeOf({ parameter, shape, constraints }: SignatureSyntax, constants: Constants): Shape {
  const free = parameter?.name ?? namesIn(shape).find(({ name }) => /^k$/i.test(name) && !constants.has(name))?.name;
  const k = free ?? "";
  const line = compile(shape, free ? ["t", free] : ["t"], constants);
  const at = (t: number, offset: number): number => line(Float64Array.of(t, offset));
  const [base, slope] = [at(0, 0), at(1, 0) - at(0, 0)];
  const isFree = mentions(shape, [k]);
  const fits = isFree ? base === 0 && at(0, 1) === 1 : slope === 0;
  if (!fits || !Number.isFinite(slope) || !isLinear(shape, ["t", k])) {
    throw new TextError(shape, `a signature is a number, ${free ?? "K"}, or slope * t + ${free ?? "K"}`);
  }
  if (isFree) return { slope, allowed: allowedBy(constraints, k, constants) };
  if (constraints.length > 0) throw new TextError(constraints[0], "this signature has no K to constrain");
  return { slope, allowed: [[base, base]] };
}

function isLinear(expression: Expression, variables: string[]): boolean {
  if (expression.kind !== "call" || !mentions(expression, variables)) return true;
  const { name, operands } = expression;
  const [left, right] = operands.map((operand) => mentions(operand, variables));
  const linear = ["+", "-", "neg"].includes(name) || (name === "*" && left !== right) || (name === "/" && !right);
  return linear && operands.every((operand) => isLinear(operand, variables));
}

/** Between two of the constraints' bounds they hold everywhere or nowhere, so one trial settles each stretch. */
function allowedBy(constraints: Expression[], k: string, constants: Constants): Range[] {
  const tests = constraints.map((constraint) => compile(constraint, [k], constants));
  const holds = (value: number): boolean => tests.every((test) => test(Float64Array.of(value)) === 1);
  const bounds = constraints.flatMap((constraint) => boundsIn(constraint, k, constants));
  const edges = [...new Set([-Infinity, 0, Infinity, ...bounds.flatMap((bound) => [bound, -bound])])];
  edges.sort((a, b) => a - b);
  const allowed: Range[] = [];
  for (let i = 1; i < edges.length; i++) {
    const [low, high] = [edges[i - 1], edges[i]];
    if (holds(Math.max(low, -Number.MAX_VALUE) / 2 + Math.min(high, Number.MAX_VALUE) / 2)) allowed.push([low, high]);
    else if (high < Infinity && holds(high)) allowed.push([high, high]);
  }
  if (allowed.length === 0) throw new TextError(constraints[0], `no value of ${k} meets these constraints`);
  return allowed;
}

function boundsIn(constraint: Expression, k: string, constants: Constants): number[] {
  const isK = (side: Expression): boolean =>
    side.kind === "call" ? ["abs", "neg"].includes(side.name) && isK(side.operands[0]) : mentions(side, [k]);
  if (constraint.kind === "call") {
    const { name, operands } = constraint;
    if (["and", "or", "xor", "not"].includes(name)) return operands.flatMap((part) => boundsIn(part, k, constants));
    const bound = /[<=>]/.test(name) && operands.some(isK) && operands.find((side) => !mentions(side, [k]));
    const value = bound ? constantValue(bound, constants) : NaN;
    if (!Number.isNaN(value)) return [value];
  }
  throw new TextError(constraint, `a constraint compares ${k} or abs(${k}) with a constant`);
}

function nearestAllowed(allowed: Range[], value: number): number {
  let nearest = Infinity;
  for (let i = 0; i < allowed.length; i++) {
    const candidate = Math.min(Math.max(value, allowed[i][0]), allowed[i][1]);
    if (Math.abs(candidate - value) < Math.abs(nearest - value)) nearest = candidate;
  }
  return nearest;
}

/**
 * The least sum of absolute differences between errors and a line of the shape, of those lines that are the allowed
 * one nearest to some error. `offsets` are the errors less the slope's part, in rising order.
 */
export function distanceTo({ allowed }: Shape, offsets: Float64Array): number {
  // The sum is least at the median and grows to both sides, so only the two candidates around it can win.
  const median = offsets[offsets.length >> 1];
  let [below, above] = [-Infinity, Infinity];
  for (let i = 0; i < offsets.length && above === Infinity; i++) {
    const candidate = nearestAllowed(allowed, offsets[i]);
    if (candidate < median) below = candidate;
    else above = candidate;
  }
  let [toBelow, toAbove] = [0, 0];
  for (let i = 0; i < offsets.length; i++) {
    toBelow += Math.abs(offsets[i] - below);
    toAbove += Math.abs(offsets[i] - above);
  }
  return Math.min(toBelow, toAbove);
}
