import { compile, constantValue, type Evaluator } from "../expression/compile.js";
import { type Expression, listOf, type Name, namesIn, TextError } from "../expression/tree.js";
import { DAY, parseDuration, SECOND } from "../model/units.js";
import { type Input, inputsOf } from "./declared-input.js";
import { type Shape, shapeOf } from "./signature.js";
import { type FormulaSyntax, type ModeHeading, parseProgram, type RateSyntax } from "./syntax.js";

/** An output or an error. */
export interface Formula {
  name: string;
  slot: number;
  evaluate: Evaluator;
  /** Milliseconds between its values. */
  period: number;
}

export interface Mode {
  number: number;
  label: string;
  /** Each replaces the input in that slot. */
  estimates: { slot: number; evaluate: Evaluator }[];
}

export interface Signature {
  mode: Mode;
  error: Formula;
  shape: Shape;
}

/** A checked program. Its expressions read one row of slots: the inputs, the errors, the mode and the outputs. */
export interface Program {
  name: string;
  inputs: Input[];
  errors: Formula[];
  outputs: Formula[];
  signatures: Signature[];
  conditions: { mode: Mode; holds: Evaluator }[];
  /** Undefined for a program with neither signatures nor modes. */
  modeSlot?: number;
  slots: number;
}

const PAPER_UNITS = new Map(Object.entries({ nsec: "e-6ms", usec: "e-3ms", msec: "ms" }));

/** The names that have been declared so far. */
class Scope {
  readonly slots: string[] = [];
  readonly constants = new Map<string, number>();

  constructor(private readonly later: string[]) {}

  checkNew(name: Name): void {
    if (this.slots.includes(name.name) || this.constants.has(name.name)) {
      throw new TextError(name, `"${name.name}" is declared twice`);
    }
  }

  declare(name: Name): number {
    this.checkNew(name);
    return this.slots.push(name.name) - 1;
  }

  compile(expression: Expression): Evaluator {
    const isEarly = ({ name }: Name): boolean =>
      this.later.includes(name) && !this.slots.includes(name) && !this.constants.has(name);
    const early = namesIn(expression).find(isEarly);
    if (early) {
      const order = "errors are computed first, then the mode, then outputs, each from the top down";
      throw new TextError(early, `"${early.name}" has no value yet here: ${order}`);
    }
    return compile(expression, this.slots, this.constants);
  }
}

/** Reads and checks a program. Throws a TextError. */
export function compileProgram(text: string): Program {
  const syntax = parseProgram(text);
  const headings = [...syntax.signatures, ...syntax.modes];
  const formulas = [...syntax.errors, ...syntax.outputs];
  const defined = formulas.flatMap(({ names, values }) => (values ? names.map(({ name }) => name) : []));
  const scope = new Scope(headings.length > 0 ? [...defined, "mode"] : defined);

  for (const { name, value } of syntax.constants) {
    scope.checkNew(name);
    const constant = constantValue(value, scope.constants);
    if (!Number.isFinite(constant)) throw new TextError(name, `${name.name} comes to ${constant}`);
    scope.constants.set(name.name, constant);
  }
  for (const { names } of syntax.inputs) for (const name of names) scope.declare(name);
  const inputs = syntax.inputs.flatMap((input) => inputsOf(input, scope.constants));

  const stated = formulas.flatMap(({ rate }) => (rate ? [periodOf(rate)] : []));
  const fastest = stated.length > 0 ? Math.min(...stated) : SECOND;
  const errors = formulasOf(syntax.errors, scope, fastest, (name) => scope.declare(name));

  const modeOf = (heading: ModeHeading): Mode => compileMode(heading, inputs, scope);
  if (syntax.signatures.length > 0 && syntax.modes.length > 0) {
    throw new TextError(syntax.modes[0].name, "a program has signatures or modes, not both");
  }
  const signatures = syntax.signatures.map((signature) => ({
    mode: modeOf(signature),
    error: errors[indexAmong(errors, signature.error, "an error")],
    shape: shapeOf(signature, scope.constants),
  }));
  const conditions = syntax.modes.map((mode) => ({ mode: modeOf(mode), holds: scope.compile(mode.condition) }));
  if (headings.length > 0 && (scope.slots.includes("mode") || scope.constants.has("mode"))) {
    throw new TextError(headings[0].name, '"mode" names this program\'s own mode; give the other "mode" a new name');
  }
  const modeSlot = headings.length > 0 ? scope.slots.push("mode") - 1 : undefined;

  const sent = new Set<string>();
  const outputs = formulasOf(syntax.outputs, scope, fastest, (name, value) => {
    if (sent.has(name.name)) throw new TextError(name, `"${name.name}" is an output twice`);
    sent.add(name.name);
    // An output may take the name of what it repeats, or of an input that it corrects.
    const repeats = value.kind === "name" && value.name === name.name;
    return repeats || inputs.some((input) => input.name === name.name)
      ? scope.slots.push(name.name) - 1
      : scope.declare(name);
  });
  if (inputs.length === 0) throw new TextError(syntax.name, "the program has no inputs");
  if (formulas.length === 0) throw new TextError(syntax.name, "the program has neither outputs nor errors");
  return {
    name: syntax.name.name,
    inputs,
    errors,
    outputs,
    signatures,
    conditions,
    modeSlot,
    slots: scope.slots.length,
  };
}

function formulasOf(
  section: FormulaSyntax[],
  scope: Scope,
  fastest: number,
  slotFor: (name: Name, value: Expression) => number,
): Formula[] {
  return section.flatMap(({ names, values = names, rate }) => {
    if (values.length !== names.length) {
      throw new TextError(
        names[0],
        `each name needs one expression, but here are ${names.length} and ${values.length}`,
      );
    }
    return names.map((name, i) => ({
      name: name.name,
      evaluate: scope.compile(values[i]),
      slot: slotFor(name, values[i]),
      period: rate ? periodOf(rate) : fastest,
    }));
  });
}

function periodOf({ amount, unit }: RateSyntax): number {
  const spelled = PAPER_UNITS.get(unit.name.toLowerCase()) ?? unit.name;
  if (Number.isNaN(parseDuration(`1${spelled}`))) {
    throw new TextError(unit, `unknown unit "${unit.name}"; expected nsec, usec, msec, sec, min, hour or day`);
  }
  const period = Number((constantValue(amount) * parseDuration(`1${spelled}`)).toPrecision(15));
  if (period >= 1 && period <= 366 * DAY) return period;
  throw new TextError(amount, "a rate must be from 1 msec to 366 day");
}

function compileMode({ name, label, estimates }: ModeHeading, inputs: Input[], scope: Scope): Mode {
  const digits = /\d{1,9}$/.exec(name.name);
  if (!digits) throw new TextError(name, `"${name.name}" must end in the number of its mode, as s0 and m1 do`);
  return {
    number: Number(digits[0]),
    label: label ?? name.name,
    estimates: estimates.map((estimate) => ({
      slot: indexAmong(inputs, estimate.name, "an input"),
      evaluate: scope.compile(estimate.value),
    })),
  };
}

function indexAmong(all: { name: string }[], wanted: Name, kind: string): number {
  const names = all.map(({ name }) => name);
  if (names.includes(wanted.name)) return names.indexOf(wanted.name);
  throw new TextError(
    wanted,
    `"${wanted.name}" is not ${kind}${names.length > 0 ? `; expected ${listOf(names)}` : ""}`,
  );
}
