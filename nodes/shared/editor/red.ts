/** A node as the editor holds it: its own properties, and Node-RED's. */
export interface EditorNode extends Record<string, unknown> {
  id: string;
  type: string;
  name?: string;
  /** The tab or subflow that it is on. */
  z?: string;
}

/** The parts of the editor's API that the forms use. */
interface Editor {
  nodes: {
    registerType(type: string, definition: object): void;
    node(id: unknown): EditorNode | null | undefined;
    subflow(id: unknown): object | undefined;
    filterNodes(filter: { type: string }): EditorNode[];
    getAllUpstreamNodes(node: EditorNode): EditorNode[];
  };
  settings: { apiRootUrl?: string };
  notify(text: string | JQuery, type: "error" | "warning"): void;
}

declare global {
  const RED: Editor;
  interface JQuery {
    /** Dashboard's size picker, if Dashboard is installed. */
    elementSizer?(inputs: Record<"width" | "height" | "group", string>): void;
  }
}
