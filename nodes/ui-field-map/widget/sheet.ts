import { type LatLngBounds, latLngBounds, type Map as LeafletMap, point, type SVGOverlay, svgOverlay } from "leaflet";
import { element } from "./dom.js";

/** How far a sheet reaches beyond the view, as a share of it, so that a drag seldom has to draw it again. */
const PADDING = 0.15;

/** The map's layers, bottom first. */
const LAYERS = ["land", "field", "plan", "coast", "contours", "dots"] as const;

/** Stretches an element between two corners. Leaflet's SVG overlay takes any element, and animates its zoom. */
export function overlay(layer: (typeof LAYERS)[number], content: HTMLElement, bounds: LatLngBounds): SVGOverlay {
  content.style.zIndex = String(LAYERS.indexOf(layer));
  return svgOverlay(content as unknown as SVGElement, bounds, { className: `field-map-${layer}` });
}

/** A point at zoom 0 lies at `point × scale − (left, top)` on a sheet. Lengths are CSS pixels. */
export interface Viewport {
  scale: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A canvas over the view at the screen's resolution, drawn again after each move. */
export class Sheet {
  private readonly canvas = element("canvas", "");
  private readonly overlay: SVGOverlay;

  constructor(
    private readonly map: LeafletMap,
    layer: (typeof LAYERS)[number],
    private readonly draw: (pen: CanvasRenderingContext2D, viewport: Viewport) => void,
  ) {
    this.overlay = overlay(layer, this.canvas, map.getBounds()).addTo(map);
    map.on("moveend", () => this.redraw());
    map.on("drag", () => this.overlay.getBounds().contains(map.getBounds()) || this.redraw());
  }

  /** Also draws it again. A hidden sheet costs nothing. */
  setVisible(visible: boolean): void {
    this.canvas.hidden = !visible;
    this.redraw();
  }

  redraw(): void {
    const { map, canvas } = this;
    if (canvas.hidden) return;
    const margin = map.getSize().multiplyBy(PADDING).round();
    const corner = map.getPixelBounds().getTopLeft().round();
    const from = corner.subtract(margin);
    const to = corner.add(map.getSize()).add(margin);
    const world = map.options.crs?.infinite ? undefined : map.getPixelWorldBounds();
    if (world) [from.y, to.y] = [Math.max(from.y, 0), Math.min(to.y, Math.floor(world.getSize().y))];
    const { x: width, y: height } = point(to.x - from.x, Math.max(to.y - from.y, 1));

    const density = Math.min(devicePixelRatio, 2);
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.overlay.setBounds(latLngBounds(map.unproject(from), map.unproject(to)));
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.save();
    pen.clearRect(0, 0, across, down);
    pen.scale(density, density);
    pen.lineJoin = "bevel";
    this.draw(pen, { scale: 2 ** map.getZoom(), left: from.x, top: from.y, width, height });
    pen.restore();
  }
}
