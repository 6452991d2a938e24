import type { NodeDefinition } from "./shared/definition.js";

/** Every node's folder, in the order of the palette and of the docs. */
const TYPES = [
  "field-simulator",
  "field-index",
  "field-sensor-adapter",
  "field-interpolator",
  "field-grid-union",
  "field-raster-writer",
  "ui-field-map",
  "field-validate",
  "field-query",
  "field-probe",
  "field-zones",
  "field-algebra",
  "field-pilots",
];

export const definitions: NodeDefinition[] = TYPES.map((type) => require(`./${type}/definition.js`).definition);
