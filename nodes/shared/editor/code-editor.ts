import type { Form } from "./form.js";

/** A fault in a text. Lines and columns count from 1. */
export interface TextProblem {
  line: number;
  column: number;
  message: string;
}

export type Check = (text: string) => TextProblem | undefined;

const TOKENS = /('[^'\n]*'|"[^"\n]*")|(\b\d[\w.]*)|\/[/*]|\*\/|\w+|\s+|./gs;

/**
 * Turns a `multiline` setting's text area into a code editor that marks the first fault where it stands.
 * `keywords` are highlighted in any case. `check` also runs when one of the `related` settings changes.
 */
export function codeEditor(
  form: Form,
  name: string,
  check: Check,
  keywords: readonly string[],
  related: string[] = [],
): void {
  const area = form.control(name);
  const numbers = $("<pre class='field-code-numbers' aria-hidden='true'>");
  // The text area's own letters are transparent; these lie exactly under them.
  const letters = $("<pre class='field-code-letters' aria-hidden='true'>");
  $("<div class='field-code'>").insertBefore(area).append(numbers, letters, area);
  form.row(name).addClass("field-wide");

  const known = new Set(keywords.map((word) => word.toLowerCase()));
  form.watch([name, ...related], () => {
    const text = form.get(name);
    const problem = text.trim() === "" ? undefined : check(text);
    const lines = text.split("\n");
    area.attr("rows", Math.max(lines.length + 1, 6));
    numbers
      .empty()
      .append(lines.map((_, i) => $("<div>", { text: i + 1 }).toggleClass("fault", i + 1 === problem?.line)));
    const comments = { open: 0 };
    const faultIn = (i: number): number => (i + 1 === problem?.line ? problem.column - 1 : -1);
    letters.empty().append(lines.map((line, i) => paint(line, known, faultIn(i), comments)));
    form.report(name, problem && `line ${problem.line}, column ${problem.column}: ${problem.message}`);
  });
  area.on("scroll", () => letters.css("translate", `${-area[0].scrollLeft}px`));
}

/** `comments.open` counts the block comments that are open, from one line to the next. */
function paint(line: string, keywords: Set<string>, fault: number, comments: { open: number }): JQuery {
  let toLineEnd = false;
  const spans = Array.from(line.matchAll(TOKENS), ({ 0: token, 1: quoted, 2: number, index }) => {
    if (token === "//" && comments.open === 0) toLineEnd = true;
    if (token === "/*" && !toLineEnd) comments.open++;
    const code = quoted ? "quoted" : number ? "number" : keywords.has(token.toLowerCase()) ? "keyword" : "";
    const kind = toLineEnd || comments.open > 0 ? "comment" : code;
    if (token === "*/" && comments.open > 0) comments.open--;
    return $("<span>", { text: token, class: kind }).toggleClass(
      "fault",
      fault >= index && fault < index + token.length,
    );
  });
  // Something that is missing is marked just past the line's end.
  const end = $("<span>", { text: " " }).toggleClass("fault", fault >= line.length);
  return $("<div>").append(spans, end);
}
