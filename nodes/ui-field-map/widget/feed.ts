import { type Click, type Place, type Reply, replyEvent, type Request, type View } from "../protocol.js";
import { type Packed, type Picture, unpack } from "./unpack.js";

/** Frames are kept up to this size, so that a loop plays without fetching them again. */
const MAX_HELD_BYTES = 48 * 2 ** 20;

export interface Socket {
  connected: boolean;
  emit(event: "widget-change", id: string, sent: Request | Click): void;
  on(event: string, listener: (reply: Reply<ArrayBuffer>) => void): void;
  off(event: string, listener: (reply: Reply<ArrayBuffer>) => void): void;
}

export interface Viewer {
  wanted(): Pick<Request, "band" | "time">;
  /** Without arguments when the node has no frame. */
  show(view?: View, picture?: Picture): void;
  connectionChanged(): void;
}

let lastToken = 0;

/** Fetches frames from the node, one at a time. */
export class Feed {
  private viewer?: Viewer;
  private readonly held = new Map<number, Packed>();
  private band = "value";
  private shown?: { packed: Packed; picture: Picture };
  /** Of the request that is being answered or painted. */
  private token?: number;
  private behind = false;
  private readonly listeners: [string, (reply: Reply<ArrayBuffer>) => void][];

  constructor(
    private readonly socket: Socket,
    private readonly id: string,
  ) {
    this.listeners = [
      [replyEvent(id), (reply) => void this.receive(reply)],
      // Dashboard sends this on connecting and after a deploy, and either may have lost a request.
      ["ui-config", () => this.ask()],
      ["disconnect", () => this.viewer?.connectionChanged()],
    ];
  }

  get connected(): boolean {
    return this.socket.connected;
  }

  start(viewer: Viewer): void {
    this.viewer = viewer;
    for (const listener of this.listeners) this.socket.on(...listener);
    this.ask();
  }

  stop(): void {
    this.viewer = this.token = undefined;
    for (const listener of this.listeners) this.socket.off(...listener);
  }

  /** There is news, or the viewer wants another frame. */
  refresh(): void {
    if (this.token === undefined) this.ask();
    else this.behind = true;
  }

  click(place: Place): void {
    if (this.connected) this.socket.emit("widget-change", this.id, { kind: "click", place });
  }

  private ask(): void {
    if (!this.viewer) return;
    const wanted = this.viewer.wanted();
    const held = wanted.band === this.band ? [...this.held.keys()] : [];
    this.behind = false;
    this.token = ++lastToken;
    this.socket.emit("widget-change", this.id, { kind: "view", token: this.token, ...wanted, held });
  }

  private async receive({ token, view, packed }: Reply<ArrayBuffer>): Promise<void> {
    if (token !== this.token) return;
    try {
      const picture = view && (await this.pictureOf(view, packed));
      if (token === this.token) this.viewer?.show(view, picture);
    } finally {
      // A hidden tab gets no animation frames, and so fetches nothing.
      requestAnimationFrame(() => {
        if (token !== this.token) return;
        this.token = undefined;
        if (this.behind) this.ask();
      });
    }
  }

  private async pictureOf({ serial, band, times }: View, sent?: Packed): Promise<Picture> {
    const packed = sent ?? (this.held.get(serial) as Packed);
    if (band !== this.band) this.held.clear();
    this.band = band;
    const current = new Set(times);
    let bytes = 0;
    for (const [other, { time, cells }] of this.held) {
      if (!current.has(time) || time === packed.time || bytes > MAX_HELD_BYTES) this.held.delete(other);
      else bytes += cells.byteLength;
    }
    this.held.set(serial, packed);
    if (this.shown?.packed !== packed) this.shown = { packed, picture: await unpack(packed) };
    return this.shown.picture;
  }
}
