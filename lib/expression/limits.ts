import { type Expression, placeIn, TextError } from "./tree.js";

const MAX_TEXT_LENGTH = 20_000;
/** Of brackets, and of comments. */
const MAX_NESTING = 32;
/** Of operations, each on the result of another. */
const MAX_CHAIN = 256;

/** The parser recurses, so this comes before it. */
export function checkText(text: string, dashComments: boolean): void {
  if (text.length > MAX_TEXT_LENGTH) {
    const limit = MAX_TEXT_LENGTH.toLocaleString("en");
    throw new TextError(placeIn(text, MAX_TEXT_LENGTH), `the text is over the limit of ${limit} characters`);
  }
  const inCode = new RegExp(String.raw`"[^"\n]*"|'[^'\n]*'|(//${dashComments ? "|--" : ""})[^\n]*|/\*|[()]`, "g");
  const inComment = /\/\*|\*\//g;
  const comments: number[] = [];
  for (let at = 0, brackets = 0; ;) {
    const marks = comments.length > 0 ? inComment : inCode;
    marks.lastIndex = at;
    const mark = marks.exec(text);
    if (!mark) break;
    at = marks.lastIndex;
    if (mark[0] === "(") brackets++;
    else if (mark[0] === ")") brackets = Math.max(0, brackets - 1);
    else if (mark[0] === "/*") comments.push(mark.index);
    else if (mark[0] === "*/") comments.pop();
    if (Math.max(brackets, comments.length) > MAX_NESTING) {
      throw new TextError(placeIn(text, mark.index), `this is nested deeper than the limit of ${MAX_NESTING}`);
    }
  }
  if (comments.length > 0) throw new TextError(placeIn(text, comments[0]), 'this comment has no "*/"');
}

export function checkChain(expression: Expression, depth = 1): Expression {
  if (expression.kind !== "call") return expression;
  if (depth > MAX_CHAIN) throw new TextError(expression, `over the limit of ${MAX_CHAIN} operations in a row`);
  for (const operand of expression.operands) checkChain(operand, depth + 1);
  return expression;
}
