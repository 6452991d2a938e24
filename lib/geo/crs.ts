import definitions from "proj4-list";
import { SettingError } from "../model/errors.js";
import { PLAN } from "../model/grid.js";
import { createProjection, type Projection } from "./projection.js";

/** The projection that a grid's `crs` names; none for a plan. */
export function projectionOf(crs: string): Projection | undefined {
  if (crs === PLAN) return undefined;
  const definition = crs.startsWith("EPSG:") ? definitions[crs]?.[1].trim() : crs;
  if (!definition) throw new SettingError("crs", `${crs} is not in the bundled EPSG table; give its proj string`);
  return createProjection(definition);
}
