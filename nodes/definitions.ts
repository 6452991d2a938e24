import { definition as simulator } from "./field-simulator/definition.js";
import { definition as fieldIndex } from "./field-index/definition.js";
import { definition as fieldSensorAdapter } from "./field-sensor-adapter/definition.js";
import { definition as fieldInterpolator } from "./field-interpolator/definition.js";
import { definition as fieldGridUnion } from "./field-grid-union/definition.js";
import { definition as fieldRasterWriter } from "./field-raster-writer/definition.js";
import { definition as uiFieldMap } from "./ui-field-map/definition.js";
import { definition as fieldValidate } from "./field-validate/definition.js";
import { definition as fieldQuery } from "./field-query/definition.js";
import { definition as fieldProbe } from "./field-probe/definition.js";
import { definition as fieldZones } from "./field-zones/definition.js";
import { definition as fieldAlgebra } from "./field-algebra/definition.js";
import { definition as fieldPilots } from "./field-pilots/definition.js";
import type { NodeDefinition } from "./shared/definition.js";

/** Every node, in the order of the palette and of the docs. */
export const definitions: NodeDefinition[] = [
  simulator,
  fieldIndex,
  fieldSensorAdapter,
  fieldInterpolator,
  fieldGridUnion,
  fieldRasterWriter,
  uiFieldMap,
  fieldValidate,
  fieldQuery,
  fieldProbe,
  fieldZones,
  fieldAlgebra,
  fieldPilots,
];
