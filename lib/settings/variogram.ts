import { parseLength } from "../model/units.js";
import { type Variogram, VARIOGRAM_MODELS, type VariogramModel } from "../model/variogram.js";
import type { SettingType } from "./declare.js";
import { parseNumbers, readAs } from "./types.js";

/** A whole variogram, or the name of the model to fit. */
export const variogram: SettingType<Variogram | VariogramModel> = readAs(
  `a model (${VARIOGRAM_MODELS.join(", ")}), alone or as model,sill,range,nugget with a range above 0`,
  (text) => {
    const [name, ...terms] = text.split(",");
    const model = VARIOGRAM_MODELS.find((known) => known === name.trim().toLowerCase());
    if (!model || terms.length === 0) return model;
    const [sill, nugget] = parseNumbers(`${terms[0]},${terms[2] ?? 0}`) ?? [];
    const range = parseLength(terms[1] ?? "");
    const valid = terms.length <= 3 && sill >= 0 && nugget >= 0 && range > 0 && range < Infinity;
    return valid ? { model, sill, range, nugget } : undefined;
  },
);

export function formatVariogram({ model, sill, range, nugget }: Variogram): string {
  return [model, sill, range, nugget].join(",");
}
