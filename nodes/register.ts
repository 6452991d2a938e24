import type { NodeAPI } from "node-red";
import { simulatorNode } from "./field-simulator/node.js";
import type { Registration } from "./shared/runtime.js";

const nodes: Registration[] = [simulatorNode];

export = (RED: NodeAPI): void => nodes.forEach((register) => register(RED));
