import type { Node, NodeAPI, NodeDef, NodeMessage, NodeStatus } from "node-red";
import { InputError, messageOf } from "../../lib/model/errors.js";
import type { SettingsOf, SettingsTable } from "../../lib/settings/declare.js";
import { credentialsOf, type NodeDefinition, readSettings } from "./definition.js";

const STATUS_INTERVAL = 500;

export type Message = NodeMessage & Record<string, unknown>;
export type Send = (message: Message | (Message | Message[] | null)[]) => void;

export interface NodeContext<Table extends SettingsTable> {
  RED: NodeAPI;
  node: Node;
  /** The node's properties as the flow has them. */
  config: NodeDef & Record<string, unknown>;
  settings: SettingsOf<Table>;
  /** Shows a status, at most twice a second. A function is called only when its turn comes. */
  status(status: NodeStatus | (() => NodeStatus)): void;
  /** Shows an error in the status, and logs it for catch nodes. */
  fail(error: unknown): void;
}

export interface Behaviour {
  /** What this throws is shown in the status and goes to catch nodes. */
  input?(message: Message, send: Send): void | Promise<void>;
  close?(removed: boolean): void | Promise<void>;
}

export type Registration = (RED: NodeAPI) => void;

/** Makes a node type from its definition. A node whose settings are bad says which, and refuses its input. */
export function defineNode<Table extends SettingsTable>(
  definition: NodeDefinition<Table>,
  start: (context: NodeContext<Table>) => Behaviour,
): Registration {
  return (RED) => {
    function construct(this: Node, config: NodeDef): void {
      RED.nodes.createNode(this, config);
      const line = statusLine(this);
      const report = (error: unknown): string | Error => {
        line.show({ fill: "red", shape: "ring", text: messageOf(error) });
        return error instanceof Error && !(error instanceof InputError) ? error : messageOf(error);
      };
      const fail = (error: unknown): void => this.error(report(error), {});

      let behaviour: Behaviour;
      try {
        const settings = readSettings(definition, config, this.credentials);
        behaviour = start({ RED, node: this, config: { ...config }, settings, status: line.show, fail });
      } catch (error) {
        failures.set(this, error);
        fail(error);
        behaviour = { input: () => void report(error) };
      }

      this.on("input", (message, send, done) => {
        const failed = (error: unknown): void => done(report(error) as Error);
        try {
          // No promise unless the node makes one: the adapter sees tens of thousands of messages a second.
          const pending = behaviour.input?.(message as Message, send as Send);
          if (pending) pending.then(() => done(), failed);
          else done();
        } catch (error) {
          failed(error);
        }
      });
      this.on("close", (removed: boolean, done: () => void) => {
        line.stop();
        void Promise.resolve(behaviour.close?.(removed)).catch(fail).finally(done);
      });
    }
    const options = definition.secrets && { credentials: credentialsOf(definition) };
    RED.nodes.registerType(definition.type, construct, options);
  };
}

const failures = new WeakMap<Node, unknown>();

/** Why a node could not start, if it could not. */
export function failureOf(node: Node): unknown {
  return failures.get(node);
}

function statusLine(node: Node): { show: NodeContext<never>["status"]; stop(): void } {
  let waiting: NodeStatus | (() => NodeStatus) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  const flush = (): void => {
    timer = waiting && setTimeout(flush, STATUS_INTERVAL).unref();
    if (waiting) node.status(typeof waiting === "function" ? waiting() : waiting);
    waiting = undefined;
  };
  return {
    show(status) {
      waiting = status;
      if (!timer && !stopped) flush();
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
