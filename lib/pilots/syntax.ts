import { expressionLanguage } from "../expression/grammar.js";
import { Language, type Node, placeOf, read } from "../expression/language.js";
import { type Call, call, type Expression, type Name, TextError } from "../expression/tree.js";

const GRAMMAR = String.raw`Pilots <: Expression {
  Text       = Program | Trainer
  Program    = keyword<"program"> identifier ";" Section<keyword<"inputs">, Input>
               Section<keyword<"constants">, Constant>? Section<keyword<"outputs">, Output>?
               Section<keyword<"errors">, Formula>? Section<keyword<"signatures">, Signature>?
               Section<keyword<"modes">, Mode>? Ending
  Trainer    = ~(~keyword<"trainer">) any+ // The lookahead keeps it out of "expected …".
  Section<title, Entry> = title ";"? (~LastWord Entry)*
  Ending     = (keyword<"end"> ";"?) -- right
             | LastWord -- wrong
  LastWord   = identifier ";"? end

  Input      = Names ":"? "(" Names ")" Using? ";"
  Using      = keyword<"using"> NonemptyListOf<Method, ",">
  Method     = identifier "(" ListOf<Expr, ","> ")"
  Constant   = identifier "=" Expr ";"
  Output     = Formula | Listing
  Formula    = Names ":" NonemptyListOf<Expr, ","> Rate? ";"
  Listing    = Names Rate? ";"
  Rate       = keyword<"at"> keyword<"every"> Literal identifier
  Signature  = identifier Parameter? ":" identifier "=" Sum Constraint* quoted? Estimate* ";"
  Parameter  = "(" identifier ")"
  Constraint = "," Expr
  Mode       = identifier ":" Expr quoted? Estimate* ";"
  Estimate   = keyword<"estimate"> identifier "=" Expr
  Names      = NonemptyListOf<identifier, ",">

  identifier (a name) = name
  reserved += keyword<"inputs"> | keyword<"constants"> | keyword<"outputs"> | keyword<"errors">
            | keyword<"signatures"> | keyword<"modes"> | keyword<"end">
}`;

export const KEYWORDS = (
  "program inputs constants outputs errors signatures modes end using closest euclidean interpolate " +
  "at every estimate and or xor not"
).split(" ");

export const NO_MODELS = "trained models are not supported; write the relation as an expression";

export interface InputSyntax {
  names: Name[];
  axes: Name[];
  methods: Call[];
}

export interface Assignment {
  name: Name;
  value: Expression;
}

export interface RateSyntax {
  amount: Expression;
  unit: Name;
}

/** Outputs or errors. Without `values` it lists names that exist already. */
export interface FormulaSyntax {
  names: Name[];
  values?: Expression[];
  rate?: RateSyntax;
}

export interface ModeHeading {
  name: Name;
  label?: string;
  estimates: Assignment[];
}

export interface SignatureSyntax extends ModeHeading {
  parameter?: Name;
  error: Name;
  shape: Expression;
  constraints: Expression[];
}

export interface ModeSyntax extends ModeHeading {
  condition: Expression;
}

/** A program as it is written. Its names have not been checked. */
export interface ProgramSyntax {
  name: Name;
  inputs: InputSyntax[];
  constants: Assignment[];
  outputs: FormulaSyntax[];
  errors: FormulaSyntax[];
  signatures: SignatureSyntax[];
  modes: ModeSyntax[];
}

const optional = <T>(node: Node): T | undefined => read<T[]>(node)[0];
const entries = <T>(node: Node): T[] => optional<T[]>(node) ?? [];

const language = new Language(
  GRAMMAR,
  {
    Program(_program, name, _semicolon, inputs, constants, outputs, errors, signatures, modes, ending): ProgramSyntax {
      read(ending);
      return {
        name: read(name),
        inputs: read(inputs),
        constants: entries(constants),
        outputs: entries(outputs),
        errors: entries(errors),
        signatures: entries(signatures),
        modes: entries(modes),
      };
    },
    Trainer(keyword) {
      throw new TextError(placeOf(keyword), NO_MODELS);
    },
    Section: (_title, _semicolon, all) => read(all),
    Ending_wrong(word) {
      const found = read<Name>(word);
      throw new TextError(found, `expected "end", but found "${found.name}"`);
    },
    Input: (names, _colon, _open, axes, _close, methods): InputSyntax => ({
      names: read(names),
      axes: read(axes),
      methods: entries(methods),
    }),
    Using: (_using, methods) => read(methods),
    Method: (name, _open, operands) => call(name.sourceString.toLowerCase(), read(operands), placeOf(name)),
    Constant: (name, _equals, value): Assignment => ({ name: read(name), value: read(value) }),
    Formula: (names, _colon, values, rate): FormulaSyntax => ({
      names: read(names),
      values: read(values),
      rate: optional(rate),
    }),
    Listing: (names, rate): FormulaSyntax => ({ names: read(names), rate: optional(rate) }),
    Rate: (_at, _every, amount, unit): RateSyntax => ({ amount: read(amount), unit: read(unit) }),
    Signature: (name, parameter, _colon, error, _equals, shape, constraints, label, estimates): SignatureSyntax => ({
      name: read(name),
      parameter: optional(parameter),
      error: read(error),
      shape: read(shape),
      constraints: read(constraints),
      label: optional(label),
      estimates: read(estimates),
    }),
    Parameter: (_open, name) => read(name),
    Constraint: (_comma, condition) => read(condition),
    Mode: (name, _colon, condition, label, estimates): ModeSyntax => ({
      name: read(name),
      condition: read(condition),
      label: optional(label),
      estimates: read(estimates),
    }),
    Estimate: (_estimate, name, _equals, value): Assignment => ({ name: read(name), value: read(value) }),
    identifier: (name): Name => ({ kind: "name", name: name.sourceString, ...placeOf(name) }),
  },
  expressionLanguage,
);

/** Throws a TextError. */
export function parseProgram(text: string): ProgramSyntax {
  return language.parse(text, "Text");
}
