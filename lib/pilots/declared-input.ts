import { constantValue } from "../expression/compile.js";
import { type Call, type Expression, listOf, TextError } from "../expression/tree.js";
import type { Method, SelectionPlan } from "./selection.js";
import { AXES, T } from "./space-time.js";
import { type InputSyntax, NO_MODELS } from "./syntax.js";

const MAX_INTERPOLATED = 1000;

/** One input variable. */
export interface Input extends SelectionPlan {
  name: string;
  /** Whether t is among its dimensions. If not, its samples hold for ever. */
  timed: boolean;
}

/** Throws a TextError. */
export function inputsOf(syntax: InputSyntax, constants: ReadonlyMap<string, number>): Input[] {
  const dimensions = axesOf(syntax.axes, AXES);
  const names = dimensions.map((axis) => AXES[axis]);
  if (syntax.methods.length === 0) {
    throw new TextError(syntax.names[0], 'an input needs a way to select its data, such as "using closest(t)"');
  }
  const methods = syntax.methods.map((method) => methodOf(method, names, constants));
  // Without an interpolate, what remains is equally far along the methods' axes, and differs only along the others.
  const unused = dimensions.filter((axis) => !methods.some(({ axes }) => axes.includes(axis)));
  const interpolation = methods.findLast(({ count }) => count > 1) ?? { axes: unused, count: Infinity };
  return syntax.names.map(({ name }) => ({ name, timed: dimensions.includes(T), methods, interpolation }));
}

function axesOf(given: Expression[], known: readonly string[]): number[] {
  const axes: number[] = [];
  for (const each of given) {
    const axis = AXES.findIndex((name) => each.kind === "name" && each.name === name && known.includes(name));
    if (axis < 0) throw new TextError(each, `expected a dimension of this input: ${listOf(known)}`);
    if (axes.includes(axis)) throw new TextError(each, `${AXES[axis]} is named twice`);
    axes.push(axis);
  }
  return axes;
}

function methodOf(method: Call, dimensions: string[], constants: ReadonlyMap<string, number>): Method {
  const { name, operands } = method;
  const refuse = (problem: string): never => {
    throw new TextError(method, problem);
  };
  switch (name) {
    case "closest":
      if (operands.length !== 1) refuse("closest takes one dimension, as in closest(t); euclidean takes several");
      return { axes: axesOf(operands, dimensions), count: 1 };
    case "euclidean":
      if (operands.length === 0) refuse("euclidean takes dimensions, as in euclidean(x, y)");
      return { axes: axesOf(operands, dimensions), count: 1 };
    case "interpolate": {
      const last = operands[operands.length - 1];
      const lacksCount = operands.length < 2 || (last.kind === "name" && dimensions.includes(last.name));
      const count = lacksCount ? NaN : constantValue(last, constants);
      if (!Number.isInteger(count) || count < 1 || count > MAX_INTERPOLATED) {
        refuse(`interpolate takes dimensions and a count from 1 to ${MAX_INTERPOLATED}, as in interpolate(z, 2)`);
      }
      return { axes: axesOf(operands.slice(0, -1), dimensions), count };
    }
    case "model":
    case "predict":
      return refuse(NO_MODELS);
    default:
      return refuse(`unknown method "${name}"; expected closest, euclidean or interpolate`);
  }
}
