import { faultOf } from "../../../lib/expression/tree.js";
import { QUERY_WORDS } from "../../../lib/query/language.js";
import { CLAUSE_WORDS, planQuery, regionsOf } from "../../../lib/query/plan.js";
import { streamQuerySettings } from "../../../lib/settings/stream-query.js";
import { codeEditor } from "../../shared/editor/code-editor.js";
import type { Enrich } from "../../shared/editor/form.js";
import { isVariable, settingOf } from "../../shared/editor/settings.js";

export const enrich: Enrich = (form) => {
  const check = (text: string): ReturnType<typeof faultOf> => {
    const sources = settingOf(streamQuerySettings, "regions", form.values());
    return isVariable(text) ? undefined : faultOf(() => planQuery(text, regionsOf(sources)));
  };
  codeEditor(form, "query", check, [...QUERY_WORDS, ...CLAUSE_WORDS]);
  // The code editor checks when its text changes, so new regions are passed off as that.
  form.watch(["regions"], () => {
    const text = form.get("query");
    for (const version of [`${text} `, text]) form.set("query", version);
  });
};
