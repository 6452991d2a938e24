import type { NodeAPI } from "node-red";
import { simulatorNode } from "./field-simulator/node.js";
import { fieldIndex } from "./field-index/node.js";
import { fieldSensorAdapter } from "./field-sensor-adapter/node.js";
import { fieldInterpolator } from "./field-interpolator/node.js";
import { fieldGridUnion } from "./field-grid-union/node.js";
import { fieldRasterWriter } from "./field-raster-writer/node.js";
import { uiFieldMap } from "./ui-field-map/node.js";
import { fieldValidate } from "./field-validate/node.js";
import { fieldQuery } from "./field-query/node.js";
import { fieldProbe } from "./field-probe/node.js";
import { fieldZones } from "./field-zones/node.js";
import { fieldAlgebra } from "./field-algebra/node.js";
import { fieldPilots } from "./field-pilots/node.js";
import type { Registration } from "./shared/runtime.js";

const nodes: Registration[] = [
  simulatorNode,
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

export = (RED: NodeAPI): void => nodes.forEach((register) => register(RED));
