import { interpolationSettings, windowSettings } from "../../../lib/settings/query.js";
import type { Enrich } from "../../shared/editor/form.js";

/** Node-RED's value for no config node. */
const NONE = "_ADD_";

export const enrich: Enrich = (form) => {
  form.watch(["index"], () => {
    const idle = [NONE, ""].includes(form.get("index"));
    for (const name of Object.keys({ ...windowSettings, ...interpolationSettings }))
      form.row(name).toggleClass("field-idle", idle);
  });
};
