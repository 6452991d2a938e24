import type { Node, NodeAPI, NodeDef, NodeMessage } from "node-red";
import { InputError, messageOf, SettingError } from "../../lib/model/errors.js";
import type { SettingsOf, SettingsTable } from "../../lib/settings/declare.js";
import { credentialsOf, isVariable, type NodeDefinition, readSettings } from "./definition.js";
import { deploys, isInFlows } from "./deploys.js";
import { StatusLine } from "./status.js";

export type Message = NodeMessage & Record<string, unknown>;
export type Send = (message: Message | (Message | Message[] | null)[]) => void;

/** A node's properties as the flow has them. */
type Config = NodeDef & Record<string, unknown>;

export interface NodeContext<Table extends SettingsTable> {
  RED: NodeAPI;
  node: Node;
  config: Config;
  settings: SettingsOf<Table>;
  status: StatusLine["show"];
  amendStatus: StatusLine["amend"];
  /** Shows an error in the status, and logs it for catch nodes. */
  fail(error: unknown): void;
  /** The one value that a node keeps through deploys, made the first time. Node-RED's node context does not last. */
  keep<T>(make: () => T): T;
}

export interface Behaviour {
  /** What this throws is shown in the status and goes to catch nodes. */
  input?(message: Message, send: Send): void | Promise<void>;
  close?(removed: boolean): void | Promise<void>;
}

/** What each `nodes/<type>/node.ts` exports as `start`. */
export type Start<Definition extends { settings: SettingsTable }> = (
  context: NodeContext<Definition["settings"]>,
) => Behaviour;

const failures = new WeakMap<Node, unknown>();

/** Why a node could not start, if it could not. */
export function failureOf(node: Node): unknown {
  return failures.get(node);
}

/** Makes a node type from its definition. A node whose settings are bad says which, and refuses its input. */
export function registerNode(RED: NodeAPI, definition: NodeDefinition, start: Start<NodeDefinition>): void {
  const kept = new Map<string, unknown>();

  function construct(this: Node, config: Config): void {
    RED.nodes.createNode(this, config);
    const line = new StatusLine(this);
    const report = (error: unknown): string | Error => {
      line.show({ fill: "red", shape: "ring", text: messageOf(error) });
      return error instanceof Error && !(error instanceof InputError) ? error : messageOf(error);
    };
    const fail = (error: unknown): void => this.error(report(error), {});
    const keep = <T>(make: () => T): T => {
      if (!kept.has(this.id)) kept.set(this.id, make());
      return kept.get(this.id) as T;
    };

    let behaviour: Behaviour;
    try {
      checkGiven(definition, config, this.credentials);
      const settings = readSettings(definition, config, this.credentials);
      behaviour = start({ RED, node: this, config, settings, status: line.show, amendStatus: line.amend, fail, keep });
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
      if (removed) kept.delete(this.id);
      // The nodes of a subflow are not told that their instance has been removed.
      if (kept.has(this.id)) deploys.once("started", () => isInFlows(RED, this.id) || kept.delete(this.id));
      void Promise.resolve(behaviour.close?.(removed)).catch(fail).finally(done);
    });
  }

  RED.nodes.registerType(definition.type, construct, definition.secrets && { credentials: credentialsOf(definition) });
}

/** Refuses what would otherwise be misread without a word. */
function checkGiven(definition: NodeDefinition, config: Config, credentials: Record<string, unknown> = {}): void {
  const stray = definition.secrets?.find((name) => config[name] && !credentials[name]);
  if (stray) throw new SettingError(stray, "belongs in the credential store, not in the flow: set it in the edit form");
  // Node-RED leaves an unset variable as it is written, which would pass for a folder or a sensor type.
  const unset = Object.keys(definition.settings).find((name) => isVariable(config[name]));
  if (unset) throw new SettingError(unset, `the environment variable ${String(config[unset])} is not set`);
}
