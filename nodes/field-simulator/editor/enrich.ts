import type { Enrich } from "../../shared/editor/form.js";
import { regionMap } from "../../shared/editor/region-map.js";

export const enrich: Enrich = (form) => {
  const { panel } = regionMap(form);
  form.watch(["extent"], () => panel.toggle(form.get("extent") === ""));
};
