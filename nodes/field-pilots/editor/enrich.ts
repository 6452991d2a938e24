import { faultOf } from "../../../lib/expression/tree.js";
import { compileProgram } from "../../../lib/pilots/program.js";
import { KEYWORDS } from "../../../lib/pilots/syntax.js";
import { codeEditor } from "../../shared/editor/code-editor.js";
import { button, toolbar } from "../../shared/editor/controls.js";
import type { Enrich } from "../../shared/editor/form.js";

const STARTER = `program agree;
  inputs
    a, b (t) using closest(t);
  outputs
    mean: (a + b) / 2 at every 1 sec;
  errors
    e: a - b;
  modes
    m0: abs(e) <= 1 "The sensors agree";
    m1: abs(e) > 1 "The sensors disagree";
end;`;

export const enrich: Enrich = (form) => {
  codeEditor(form, "program", (text) => faultOf(() => compileProgram(text)), KEYWORDS);
  const starter = toolbar(button("Start from an example", "magic", () => form.set("program", STARTER)));
  form.row("program").after(starter);
  form.watch(["program"], () => starter.toggle(form.get("program").trim() === ""));
};
