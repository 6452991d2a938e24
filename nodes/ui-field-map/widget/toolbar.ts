import type { MapSettings } from "../../../lib/settings/map.js";
import { element, fill, iconButton } from "./dom.js";

interface Actions {
  zoom(steps: number): void;
  fit(): void;
  layersChanged(): void;
  bandChanged(): void;
}

/** The buttons over the map. */
export class Toolbar {
  readonly root: HTMLElement;
  private readonly bands = Object.assign(element("select", "bands"), { ariaLabel: "Band" });
  private readonly sensorSwitch: HTMLButtonElement;
  private readonly contourSwitch: HTMLButtonElement;

  constructor({ showSensors, showContours }: MapSettings, actions: Actions) {
    const toggle = (label: string, icon: "sensors" | "contours", on: boolean): HTMLButtonElement => {
      const button = iconButton(label, icon, () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        actions.layersChanged();
      });
      return Object.assign(button, { ariaPressed: String(on) });
    };
    this.sensorSwitch = toggle("Sensor dots", "sensors", showSensors);
    this.contourSwitch = toggle("Contour lines", "contours", showContours);
    this.bands.addEventListener("change", actions.bandChanged);
    this.root = element(
      "div",
      "toolbar",
      this.bands,
      element(
        "div",
        "buttons",
        iconButton("Zoom in", "plus", () => actions.zoom(1)),
        iconButton("Zoom out", "minus", () => actions.zoom(-1)),
        iconButton("Show the whole region", "fit", actions.fit),
      ),
      element("div", "buttons", this.sensorSwitch, this.contourSwitch),
    );
  }

  get band(): string {
    return this.bands.value || "value";
  }

  get sensors(): boolean {
    return this.sensorSwitch.ariaPressed === "true";
  }

  get contours(): boolean {
    return this.contourSwitch.ariaPressed === "true";
  }

  /** Offers only what the frame has. */
  offer(names: string[], dots: boolean): void {
    const { bands, band } = this;
    this.sensorSwitch.hidden = !dots;
    bands.hidden = names.length < 2;
    // Rebuilding the list would close it under the viewer's hand.
    if ([...bands.options].map(({ value }) => value).join() === names.join()) return;
    fill(bands, ...names.map((name) => new Option(name.charAt(0).toUpperCase() + name.slice(1), name)));
    bands.value = names.includes(band) ? band : "value";
  }
}
