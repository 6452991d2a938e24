import type { LatLng, LeafletMouseEvent, Map as LeafletMap } from "leaflet";
import { element, fill } from "./dom.js";

const GAP = 14;
/** How many pixels a dot may be missed by. */
const SLACK = { mouse: 2, touch: 10, keyboard: 6 };

export interface Inspector {
  /** The lines to show about a position; none outside the grid. */
  describe(position: LatLng, slack: number): HTMLElement[];
  choose(position: LatLng, slack: number): void;
}

/** Reads the map under the mouse, under a finger's tap, or under a cross in the middle that the arrow keys move. */
export class Pointer {
  private readonly readout = element("div", "readout");
  private readonly cross = element("div", "cross");
  private at?: { position: LatLng; by: keyof typeof SLACK };

  constructor(
    private readonly map: LeafletMap,
    private readonly inspector: Inspector,
  ) {
    const container = map.getContainer();
    container.append(this.cross, this.readout);
    let device: "mouse" | "touch" = "mouse";
    for (const name of ["pointerdown", "pointermove"] as const) {
      container.addEventListener(name, ({ pointerType }) => (device = pointerType === "mouse" ? "mouse" : "touch"));
    }
    map.on("mousemove", ({ latlng }: LeafletMouseEvent) => this.point({ position: latlng, by: device }));
    map.on("mouseout", () => device === "mouse" && this.point());
    map.on("click", ({ latlng }: LeafletMouseEvent) => {
      this.point({ position: latlng, by: device });
      inspector.choose(latlng, SLACK[device]);
    });
    map.on("move", () => (this.at?.by === "keyboard" ? this.centre() : this.update()));

    container.addEventListener("focus", () => container.matches(":focus-visible") && this.centre());
    container.addEventListener("blur", () => this.point());
    container.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.point();
      if (key === "Enter" || key.startsWith("Arrow")) this.centre();
      if (key === "Enter") inspector.choose(map.getCenter(), SLACK.keyboard);
    });
    this.update();
  }

  /** Reads the same place again, as when the frame changes under a still pointer. */
  update(): void {
    const { at, map, readout, cross } = this;
    const lines = at ? this.inspector.describe(at.position, SLACK[at.by]) : [];
    readout.ariaLive = at?.by === "keyboard" ? "polite" : "off";
    map.getContainer().dataset.pointer = at?.by ?? "";
    readout.hidden = lines.length === 0;
    cross.hidden = !at || at.by === "mouse";
    fill(readout, ...lines);
    if (!at) return;

    const { x, y } = map.latLngToContainerPoint(at.position);
    const { offsetWidth: width, offsetHeight: height } = readout;
    const left = Math.max(4, Math.min(x - width / 2, map.getSize().x - width - 4));
    const top = y - GAP - height >= 4 ? y - GAP - height : y + 1.5 * GAP;
    readout.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    cross.style.translate = `${x}px ${y}px`;
  }

  private point(at?: Pointer["at"]): void {
    this.at = at;
    this.update();
  }

  private centre(): void {
    this.point({ position: this.map.getCenter(), by: "keyboard" });
  }
}
