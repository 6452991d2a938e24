import { compile } from "../expression/compile.js";
import { CONSTANTS } from "../expression/functions.js";
import { parseExpression } from "../expression/grammar.js";
import { type Expression, listOf, namesIn, TextError } from "../expression/tree.js";
import { SettingError } from "../model/errors.js";

export const MAX_FIELDS = 16;
/** The seconds between a frame and the one before it, of the first field that `previous` names. */
export const DT = "dt";

/** An expression over fields. */
export interface Formula {
  expression: Expression;
  /** In the order in which they are first named. */
  fields: string[];
  /** The names in the expression that stand for frames. */
  operands: { name: string; field: string; previous: boolean }[];
}

/** The name that a topic has in an expression: `pm2.5` is `pm2_5`. */
export function fieldName(topic: string): string {
  return topic.replace(/[^\p{L}\d_]+/gu, "_").replace(/^\d/, "_$&");
}

/** Throws a TextError, or a SettingError if `grid` is not one of its fields. */
export function parseFormula(text: string, grid?: string): Formula {
  const operands = new Map<string, Formula["operands"][number]>();
  const read = (node: Expression): Expression => {
    if (node.kind === "name" && node.name !== DT && !CONSTANTS.has(node.name.toLowerCase())) {
      operands.set(node.name, { name: node.name, field: node.name, previous: false });
    }
    if (node.kind !== "call") return node;
    if (node.name !== "previous") return { ...node, operands: node.operands.map(read) };
    const [field, ...more] = node.operands;
    if (field?.kind !== "name" || more.length > 0) throw new TextError(node, "previous takes the name of one field");
    const name = `previous(${field.name})`;
    operands.set(name, { name, field: field.name, previous: true });
    return { ...field, name };
  };
  const expression = read(parseExpression(text));
  const fields = [...new Set([...operands.values()].map(({ field }) => field))];
  if (fields.length === 0) throw new TextError(expression, "expected the name of a field");
  if (fields.length > MAX_FIELDS) throw new TextError(expression, `over the limit of ${MAX_FIELDS} fields`);
  const dt = namesIn(expression).find(({ name }) => name === DT);
  if (dt && ![...operands.values()].some(({ previous }) => previous)) {
    throw new TextError(dt, "dt is the time since the previous frame, so it needs previous(…)");
  }
  compile(expression, [...operands.keys(), DT]);
  if (grid && !fields.includes(grid)) throw new SettingError("grid", `must be one of the fields: ${listOf(fields)}`);
  return { expression, fields, operands: [...operands.values()] };
}
