import { control, type LatLng, Map as LeafletMap, tileLayer } from "leaflet";
import { cellAt, type Grid, sameGrid } from "../../../lib/model/grid.js";
import type { ColourScale } from "../../../lib/raster/scale.js";
import type { MapSettings } from "../../../lib/settings/map.js";
import type { Place } from "../protocol.js";
import { ContourLayer } from "./contour-layer.js";
import { element } from "./dom.js";
import { DotLayer } from "./dot-layer.js";
import { FieldLayer } from "./field-layer.js";
import { addOutlines } from "./outlines.js";
import { Pointer } from "./pointer.js";
import { readoutOf } from "./readout.js";
import { overlay } from "./sheet.js";
import { type Surface, surfaceOf } from "./surface.js";
import type { Picture } from "./unpack.js";

const FIT_PADDING = 12;
/** Zooming stops when a cell is about this many pixels wide. */
const LARGEST_CELL = 64;
/** Of 255. From here on, the fading is explained in words. */
const NOTICEABLE_FADE = 64;

/** A frame and how to draw it. */
export interface Showing {
  picture: Picture;
  band: string;
  scale: ColourScale;
  /** For the sensors' values, whichever band is on show. */
  valueScale: ColourScale;
  sensors: boolean;
  contours: boolean;
}

export function opacityOf({ opacity, tiles }: MapSettings, { projection }: Picture): number {
  return opacity ?? (tiles && projection ? 0.7 : 1);
}

/** The Leaflet map of one grid, with its layers. */
export class Scene {
  private readonly container = element("div", "canvas");
  private readonly hint = element("div", "hint", "Faint: far from readings");
  private readonly grid: Grid;
  private readonly surface: Surface;
  private readonly map: LeafletMap;
  private readonly field: FieldLayer;
  private readonly contours: ContourLayer;
  private readonly dots: DotLayer;
  private readonly pointer: Pointer;
  private readonly resizes = new ResizeObserver(() => this.resize());
  private showing?: Showing;
  /** Until the viewer moves the map, it keeps the region in view as its size changes. */
  private fitted = true;

  constructor(parent: HTMLElement, first: Picture, settings: MapSettings, clicked: (place: Place) => void) {
    const { container } = this;
    parent.prepend(container);
    container.role = "application";
    container.ariaLabel = "Map. Arrow keys move, plus and minus zoom, Enter picks the place in the middle.";
    this.grid = first.grid;
    this.surface = surfaceOf(first.grid, first.projection);
    const map = (this.map = new LeafletMap(container, {
      crs: this.surface.crs,
      zoomControl: false,
      attributionControl: false,
      zoomSnap: 0,
      keyboardPanDelta: 40,
      trackResize: false,
      scrollWheelZoom: false,
      doubleClickZoom: false,
    }));
    this.fit();
    map.on("movestart", () => (this.fitted = false));
    // The wheel scrolls the page until the viewer picks the map.
    container.addEventListener("focus", () => map.scrollWheelZoom.enable());
    container.addEventListener("blur", () => map.scrollWheelZoom.disable());
    this.resizes.observe(container);

    this.addBase(settings);
    const credit = this.surface.warp && (settings.tiles ? settings.attribution : "Natural Earth");
    container.append(element("div", "notes", this.hint, credit && element("div", "credit", credit)));
    this.field = new FieldLayer(map, this.grid, this.surface, opacityOf(settings, first));
    this.contours = new ContourLayer(map, this.surface);
    this.dots = new DotLayer(map, this.surface);
    this.pointer = new Pointer(map, {
      describe: (position, slack) => this.inspect(position, slack)?.lines ?? [],
      choose: (position, slack) => {
        const found = this.inspect(position, slack);
        if (found) clicked(found.place);
      },
    });
  }

  suits({ grid }: Picture): boolean {
    return sameGrid(grid, this.grid);
  }

  show(showing: Showing): void {
    const { picture, scale, valueScale, sensors, contours } = (this.showing = showing);
    this.field.show(picture, scale);
    this.contours.show(contours ? picture : undefined, scale);
    this.dots.show(sensors ? picture : undefined, valueScale);
    this.hint.hidden = !picture.faded?.some((faded) => faded > NOTICEABLE_FADE);
    this.pointer.update();
  }

  zoom(steps: number): void {
    this.map.setZoom(this.map.getZoom() + steps);
  }

  fit(): void {
    const { map, grid } = this;
    const { bounds, warp } = this.surface;
    const [from, to] = [map.project(bounds.getNorthWest(), 0), map.project(bounds.getSouthEast(), 0)];
    const { x: width, y: height } = to.subtract(from);
    const room = map.getSize().subtract([2 * FIT_PADDING, 2 * FIT_PADDING]);
    // A map in a hidden tab has no size yet.
    const zoom = Math.log2(Math.min(Math.max(room.x, 50) / width, Math.max(room.y, 50) / height));
    const closest = Math.log2((LARGEST_CELL * grid.columns) / width);
    Object.assign(map.options, {
      minZoom: warp ? Math.min(zoom, Math.max(zoom - 5, 1)) : zoom - 1,
      maxZoom: Math.max(closest, zoom + 1),
    });
    map.setView(map.unproject(from.add(to).divideBy(2), 0), zoom, { animate: false });
    this.fitted = true;
  }

  destroy(): void {
    this.resizes.disconnect();
    this.map.remove();
    this.container.remove();
  }

  private resize(): void {
    const { map, container, fitted } = this;
    if (map.getSize().equals([container.clientWidth, container.clientHeight])) return;
    map.invalidateSize({ animate: false });
    if (fitted) this.fit();
  }

  private addBase({ tiles, floorPlan }: MapSettings): void {
    const { map, surface, container } = this;
    container.dataset.base = !surface.warp ? "plan" : tiles ? "tiles" : "outlines";
    control.scale({ imperial: false, maxWidth: 80 }).addTo(map);
    if (!surface.warp) {
      if (!floorPlan) return;
      overlay("land", element("div", ""), surface.bounds).addTo(map);
      overlay("plan", Object.assign(element("img", ""), { src: floorPlan, alt: "" }), surface.bounds).addTo(map);
      return;
    }
    if (tiles) tileLayer(tiles, { maxNativeZoom: 18, maxZoom: 40, referrerPolicy: "origin" }).addTo(map);
    else addOutlines(map);
  }

  private inspect(position: LatLng, slack: number): { place: Place; lines: HTMLElement[] } | undefined {
    if (!this.showing) return undefined;
    const { picture, band } = this.showing;
    const where = this.surface.fromMap(position);
    const cell = this.surface.bounds.contains(position) ? cellAt(this.grid, where.x, where.y) : -1;
    const dot = this.dots.near(position, slack);
    if (cell < 0 && dot === undefined) return undefined;
    const value = Number.isFinite(picture.cells[cell]) ? picture.cells[cell] : null;
    const place: Place = { ...where, value, band, time: picture.time };
    if (dot !== undefined && picture.dots)
      place.sensor = { id: picture.dots.ids[dot], value: picture.dots.columns[3][dot] };
    return { place, lines: readoutOf(place, (picture.faded?.[cell] ?? 0) > NOTICEABLE_FADE, dot, this.showing) };
  }
}
