import type { NodeAPI } from "node-red";
import type { Registration } from "./shared/runtime.js";

const nodes: Registration[] = [];

export = (RED: NodeAPI): void => nodes.forEach((register) => register(RED));
