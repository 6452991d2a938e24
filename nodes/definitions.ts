import { definition as simulator } from "./field-simulator/definition.js";
import type { NodeDefinition } from "./shared/definition.js";

/** Every node, in the order of the palette and of the docs. */
export const definitions: NodeDefinition[] = [simulator];
