import type { Node } from "node-red";
import { InputError, SettingError } from "../../lib/model/errors.js";
import type { SettingsTable } from "../../lib/settings/declare.js";
import type { Message, NodeContext } from "../shared/runtime.js";

/** A browser's connection. */
export interface Socket {
  emit(event: string, payload: unknown): void;
}

export interface Widget {
  /** Takes a message from the flow that has a payload or a reset. */
  input(message: Message): void;
  /** Takes what a browser sent. `client` is Dashboard's `msg._client`, if it is set to give one. */
  receive(sent: unknown, socket: Socket, client: unknown): Promise<void>;
}

interface Group {
  register(node: Node, config: object, hooks: object): void;
  getBase(): { acceptsClientConfig?: string[] };
}

/** The properties that Dashboard lays a widget out by. */
const LAYOUT = ["id", "type", "z", "name", "group", "order", "width", "height", "className"];
/** The parts of a message that Dashboard acts on for any widget. */
const CONTROLS = ["enabled", "visible", "class"];

function pick(from: Record<string, unknown>, keys: string[]): Record<string, unknown> {
  return Object.fromEntries(keys.filter((key) => key in from).map((key) => [key, from[key]]));
}

/** Puts a node in its Dashboard group. Its component gets the checked settings as `props.settings`. */
export function joinDashboard({ RED, node, config, settings }: NodeContext<SettingsTable>, widget: Widget): void {
  const group = RED.nodes.getNode(String(config.group)) as Partial<Group> | null;
  if (!group?.register) throw new SettingError("group", "choose a group of @flowfuse/node-red-dashboard");
  if (RED.settings.disableEditor || RED.settings.httpAdminRoot === false) {
    throw new InputError("Dashboard loads widgets through the editor, which settings.js turns off");
  }

  group.register(
    node,
    { ...pick(config, LAYOUT), settings },
    {
      // Dashboard sends what this returns to every browser, so the frame is left out: it serves as the news.
      // It is async because Node-RED reports only the error of the input listener that finishes last.
      async beforeSend(message: Message): Promise<object> {
        if (message._client && group.getBase?.().acceptsClientConfig?.includes(node.type)) {
          throw new InputError("all browsers share one map, so it cannot take a message meant for one (msg._client)");
        }
        const update = message.ui_update as Message | undefined;
        const controls = { ...pick({ ...update }, ["class"]), ...pick(message, CONTROLS) };
        if (message.payload !== undefined || message.reset || Object.keys(controls).length === 0) widget.input(message);
        return controls;
      },
      // Without these two, Dashboard passes on the flow's messages and any that a browser makes up.
      onInput() {},
      onSend() {},
      // Unlike custom socket events, this one still reaches a node that was deployed after the browser connected.
      onChange: (message: Message, sent: unknown, socket: Socket) => widget.receive(sent, socket, message._client),
    },
  );
}
