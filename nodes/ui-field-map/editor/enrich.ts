import type { Enrich } from "../../shared/editor/form.js";
import { scalePreview } from "../../shared/editor/scale-preview.js";
import { floorPlanUpload } from "./floor-plan.js";

export const enrich: Enrich = (form) => {
  scalePreview(form);
  floorPlanUpload(form);
};
