import { FUNCTIONS } from "../../../lib/expression/functions.js";
import { faultOf, listOf } from "../../../lib/expression/tree.js";
import { parseFormula } from "../../../lib/query/formula.js";
import { type Check, codeEditor } from "../../shared/editor/code-editor.js";
import { note } from "../../shared/editor/controls.js";
import type { Enrich } from "../../shared/editor/form.js";
import { isVariable } from "../../shared/definition.js";

export const enrich: Enrich = (form) => {
  const needs = note().appendTo(form.row("expression"));
  const check: Check = (text) => {
    needs.text("");
    if (isVariable(text)) return undefined;
    return faultOf(() => {
      const { fields } = parseFormula(text);
      needs.text(fields.join() === "value" ? "Takes any frame." : `Needs the fields ${listOf(fields, "and")}.`);
    });
  };
  codeEditor(form, "expression", check, [...FUNCTIONS.keys(), "previous", "and", "or", "xor", "not"]);
};
