import type { Node, NodeAPI } from "node-red";
import { parseJson } from "../../lib/ingest/text.js";
import { Refusal } from "../../lib/ingest/rejects.js";
import { SettingError } from "../../lib/model/errors.js";
import type { Message } from "../shared/runtime.js";

/** JSONata's errors are plain objects. */
const problemOf = (error: unknown): string => String((error as Error).message);

/** Compiles JSONata into a function from a message to its payload, or to the reason why there is none. */
export function compileExpression(RED: NodeAPI, node: Node, source: string): (message: Message) => Promise<unknown> {
  let expression: ReturnType<typeof RED.util.prepareJSONataExpression>;
  try {
    expression = RED.util.prepareJSONataExpression(source, node);
  } catch (error) {
    throw new SettingError("expression", problemOf(error));
  }
  return (message) => {
    const { payload } = message;
    const parsed = typeof payload === "string" || Buffer.isBuffer(payload) ? parseJson(payload.toString()) : payload;
    const subject = { ...message, payload: parsed instanceof Refusal ? payload : parsed };
    return new Promise((resolve) => {
      RED.util.evaluateJSONataExpression(expression, subject, (error: unknown, result: unknown) => {
        const problem = error
          ? `failed: ${problemOf(error)}`
          : result === undefined && "matches nothing in the message";
        resolve(problem ? new Refusal("bad-payload", `the expression ${problem}`) : result);
      });
    });
  };
}
