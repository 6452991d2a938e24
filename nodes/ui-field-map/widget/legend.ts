import type { ColourScale } from "../../../lib/raster/scale.js";
import { element, fill } from "./dom.js";

/** The pixels that a label needs. */
const LABEL_ROOM = 70;

/** The colour bar under the map. */
export class Legend {
  readonly root = element("div", "legend");
  private shown?: { scale: ColourScale; opacity: number };
  private readonly resizes = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));

  constructor() {
    this.root.role = "group";
    this.root.ariaLabel = "Legend";
    this.resizes.observe(this.root);
  }

  /** A pointed end says that the frame goes beyond it. */
  markEnds(scale: ColourScale, cells: Float32Array): void {
    const [min, max] = scale.breaks ? [-Infinity, Infinity] : scale.range.map(Math.fround);
    let [below, above] = [false, false];
    for (let at = 0; at < cells.length; at++) {
      below ||= cells[at] < min;
      above ||= cells[at] > max;
    }
    Object.assign(this.root.dataset, { below, above });
  }

  show(scale: ColourScale, opacity: number): void {
    if (scale === this.shown?.scale && opacity === this.shown.opacity) return;
    this.shown = { scale, opacity };
    this.draw();
  }

  destroy(): void {
    this.resizes.disconnect();
  }

  private draw(): void {
    if (!this.shown) return;
    const { scale, opacity } = this.shown;
    const steps = scale.table.length / 4;
    const bar = Object.assign(element("canvas", "bar"), { width: steps, height: 1 });
    bar.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(scale.table), steps), 0, 0);
    bar.style.opacity = String(opacity);

    const ticks = scale.ticks(Math.max(2, Math.min(this.root.clientWidth / LABEL_ROOM, 7)));
    const stride = Math.ceil((ticks.length * LABEL_ROOM) / 2 / Math.max(this.root.clientWidth, 200));
    const labels = ticks
      .filter((_, at) => at % stride === 0)
      .map(({ position, label }) => {
        const tick = element("span", "", label);
        tick.style.left = `${100 * position}%`;
        // Labels at the ends stay within the bar.
        tick.style.translate = position < 0.02 ? "0" : position > 0.98 ? "-100%" : "-50%";
        return tick;
      });
    const names = scale
      .swatches()
      .flatMap(({ name }) => (name ? [Object.assign(element("span", "", name), { title: name })] : []));
    fill(
      this.root,
      names.length > 0 && element("div", "categories", ...names),
      bar,
      element("div", "ticks", ...labels),
    );
  }
}
