import { faultOf } from "../../../lib/expression/tree.js";
import { QUERY_WORDS } from "../../../lib/query/language.js";
import { CLAUSE_WORDS, planQuery, regionsOf } from "../../../lib/query/plan.js";
import { streamQuerySettings } from "../../../lib/settings/stream-query.js";
import { isVariable } from "../../shared/definition.js";
import { type Check, codeEditor } from "../../shared/editor/code-editor.js";
import type { Enrich } from "../../shared/editor/form.js";
import { settingOf } from "../../shared/editor/settings.js";

export const enrich: Enrich = (form) => {
  const check: Check = (text) => {
    const sources = settingOf(streamQuerySettings, "regions", form.values());
    return isVariable(text) ? undefined : faultOf(() => planQuery(text, regionsOf(sources)));
  };
  codeEditor(form, "query", check, [...QUERY_WORDS, ...CLAUSE_WORDS], ["regions"]);
};
