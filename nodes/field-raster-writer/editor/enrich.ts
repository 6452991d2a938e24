import { colourSettings } from "../../../lib/settings/colour.js";
import type { Enrich } from "../../shared/editor/form.js";
import { scalePreview } from "../../shared/editor/scale-preview.js";

const DRAWING = [...Object.keys(colourSettings), "legend", "pixels", "quality", "fps", "opacity"];

export const enrich: Enrich = (form) => {
  scalePreview(form);
  form.watch(["format"], () => {
    const holdsValues = ["geotiff", "asc"].includes(form.get("format"));
    for (const name of DRAWING) form.row(name).toggleClass("field-idle", holdsValues);
  });
};
