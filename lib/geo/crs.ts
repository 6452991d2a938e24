import { SettingError } from "../model/errors.js";
import { PLAN } from "../model/grid.js";
import { createProjection, type Projection } from "./projection.js";

/** The codes whose entry in the table puts a place kilometres from where GDAL 3.6 does. */
const MISDEFINED = /^EPSG:(2065|3303|3752|4087|5513|6871|6996|22700|2659[12]|3266[23])$/;

let table: Partial<Record<string, [name: string, definition: string]>> | undefined;

/** The proj string of an EPSG code. Where the table names a shift grid, the datum's own shift stands in for it. */
export function definitionOf(code: string): string | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a plan need not wait for it to load
  table ??= require("proj4-list") as typeof table;
  return MISDEFINED.test(code) ? undefined : table?.[code]?.[1].replace(/\+nadgrids=[^@]\S* /, "").trim();
}

/** The projection that a grid's `crs` names; none for a plan. */
export function projectionOf(crs: string): Projection | undefined {
  if (crs === PLAN) return undefined;
  const definition = crs.startsWith("EPSG:") ? definitionOf(crs) : crs;
  if (!definition) throw new SettingError("crs", `${crs} is not in the bundled EPSG table; give its proj string`);
  return createProjection(definition);
}
