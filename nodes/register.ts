import type { NodeAPI } from "node-red";
import { definitions } from "./definitions.js";
import { Shelf } from "./field-index/shelf.js";
import { followDeploys } from "./shared/deploys.js";
import { registerNode } from "./shared/runtime.js";

export = (RED: NodeAPI): void => {
  followDeploys(RED);
  // The shelf also deletes the files of an index that is removed without having run.
  Shelf.for(RED);
  for (const definition of definitions) {
    // A node's code, and the libraries behind it, are loaded when a flow first uses it.
    registerNode(RED, definition, (context) => require(`./${definition.type}/node.js`).start(context));
  }
};
