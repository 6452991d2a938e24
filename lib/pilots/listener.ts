import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { Address } from "../settings/pilots.js";
import type { Inputs } from "./inputs.js";
import { WireReader } from "./wire.js";

const MAX_CONNECTIONS = 1000;
const KEEP_ALIVE = 60_000;
/** Any web page can make a browser post text to a local port. */
const HTTP_REQUEST = /^[A-Z]{3,7} \//;

export interface ListenerEvents {
  problem(text: string): void;
  /** Data has been stored. Its sender is held up until the promise, if there is one, settles. */
  data(): Promise<void> | void;
  /** The last open connection has closed. */
  idle(): void;
}

export interface Listener {
  address: AddressInfo;
  close(): void;
}

/** The input port: any number of peers connect, and each sends a stream in the wire format. */
export async function listen({ host, port }: Address, inputs: Inputs, events: ListenerEvents): Promise<Listener> {
  const open = new Set<Socket>();
  const serve = async (socket: Socket): Promise<void> => {
    const peer = `${socket.remoteAddress}:${socket.remotePort}`;
    const report = (problem: string): void => events.problem(`${peer}, ${problem}`);
    const reader = new WireReader(inputs, report);
    open.add(socket);
    let isFirst = true;
    for await (const piece of piecesOf(socket, report)) {
      if (isFirst && HTTP_REQUEST.test(piece.toString("latin1", 0, 9))) {
        report("line 1: this port takes the wire format over TCP, not HTTP");
        break;
      }
      isFirst = false;
      reader.write(piece);
      await events.data();
    }
    reader.abandon();
    if (open.delete(socket) && open.size === 0) events.idle();
  };
  const server = createServer({ keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE }, (socket) => void serve(socket));
  server.maxConnections = MAX_CONNECTIONS;
  server.on("drop", () => events.problem(`a connection was refused: ${MAX_CONNECTIONS} are open`));
  await once(server.listen(port, host), "listening");
  server.on("error", (error) => events.problem(error.message));
  return {
    address: server.address() as AddressInfo,
    close() {
      server.close();
      for (const socket of open) socket.destroy();
      open.clear();
    },
  };
}

/** A connection that breaks just ends. */
async function* piecesOf(socket: Socket, report: (problem: string) => void): AsyncGenerator<Buffer> {
  try {
    yield* socket;
  } catch (error) {
    if (error instanceof Error && "syscall" in error) report(`the connection broke: ${error.message}`);
  }
}
