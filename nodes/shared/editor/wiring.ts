import type { EditorNode } from "./red.js";

/** The index that a node's frames come from, as far as the wires show. */
export function indexOf(node: EditorNode): EditorNode | undefined {
  const indexes = RED.nodes.getAllUpstreamNodes(node).map(({ index }) => RED.nodes.node(index));
  return indexes.find((index) => index?.type === "field-index") ?? undefined;
}

/** The dashboard maps that may show an index: those wired to it, then those wired to none. */
export function mapsOf(index: EditorNode): EditorNode[] {
  const maps = RED.nodes.filterNodes({ type: "ui-field-map" });
  return [...maps.filter((map) => indexOf(map) === index), ...maps.filter((map) => !indexOf(map))];
}
