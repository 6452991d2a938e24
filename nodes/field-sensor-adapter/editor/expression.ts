import { Refusal } from "../../../lib/ingest/rejects.js";
import { parseJson } from "../../../lib/ingest/text.js";
import type { Check } from "../../shared/editor/code-editor.js";

/** The Node-RED editor's own copy. */
declare function jsonata(source: string): { evaluate(subject: object): Promise<unknown> };

export interface JsonataError {
  message: string;
  /** The offset just past the token at fault. */
  position?: number;
}

export const checkExpression: Check = (source) => {
  try {
    jsonata(source);
    return undefined;
  } catch (error) {
    const { message, position = 1 } = error as JsonataError;
    const lines = source.slice(0, Math.max(position - 1, 0)).split("\n");
    return { line: lines.length, column: lines[lines.length - 1].length + 1, message };
  }
};

/** What the adapter would read in place of a payload that came as text. Rejects with a JsonataError. */
export async function evaluate(source: string, text: string, topic?: string): Promise<unknown> {
  const parsed = parseJson(text);
  const result = await jsonata(source).evaluate({ topic, payload: parsed instanceof Refusal ? text : parsed });
  if (result === undefined) throw new Error("it matches nothing in the message");
  return result;
}
