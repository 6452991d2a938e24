import type { Node, NodeAPI, NodeDef, NodeMessage, NodeStatus } from "node-red";
import { InputError, messageOf, SettingError } from "../../lib/model/errors.js";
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
  /** Has each status pass through `amend` from now on, and shows the last one again. */
  amendStatus(amend: (status: NodeStatus) => NodeStatus): void;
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
        checkSecrets(definition.secrets ?? [], config, this.credentials);
        const settings = readSettings(definition, config, this.credentials);
        const { show: status, amend: amendStatus } = line;
        behaviour = start({ RED, node: this, config: { ...config }, settings, status, amendStatus, fail });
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

/** A secret that a flow's JSON alone has would be ignored without a word. */
function checkSecrets(names: string[], config: NodeDef, credentials: Record<string, unknown> = {}): void {
  const stray = names.find((name) => config[name as keyof NodeDef] && !credentials[name]);
  if (stray) throw new SettingError(stray, "belongs in the credential store, not in the flow: set it in the edit form");
}

const failures = new WeakMap<Node, unknown>();

/** Why a node could not start, if it could not. */
export function failureOf(node: Node): unknown {
  return failures.get(node);
}

interface StatusLine {
  show: NodeContext<never>["status"];
  amend: NodeContext<never>["amendStatus"];
  stop(): void;
}

function statusLine(node: Node): StatusLine {
  let last: NodeStatus | (() => NodeStatus) = {};
  let amended = (status: NodeStatus): NodeStatus => status;
  let waiting = false;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  const flush = (): void => {
    timer = waiting ? setTimeout(flush, STATUS_INTERVAL).unref() : undefined;
    if (waiting) node.status(amended(typeof last === "function" ? last() : last));
    waiting = false;
  };
  const show: StatusLine["show"] = (status) => {
    last = status;
    waiting = true;
    if (!timer && !stopped) flush();
  };
  return {
    show,
    amend(amend) {
      amended = amend;
      show(last);
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
