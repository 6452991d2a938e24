import type { Map as LeafletMap, Point } from "leaflet";
import { Contours } from "../../../lib/raster/contours.js";
import type { ColourScale } from "../../../lib/raster/scale.js";
import { formatValue } from "../../../lib/raster/ticks.js";
import { isLightAt } from "./ink.js";
import { Sheet, type Viewport } from "./sheet.js";
import type { Surface } from "./surface.js";
import type { Picture } from "./unpack.js";

/** In pixels: the shortest line that gets a label, and the room around a label. */
const LABELLED_LENGTH = 140;
const LABEL_ROOM = 60;
/** Stroking costs by the segment, and shorter ones cannot be seen. */
const SHORTEST_STEP = 2.5;

interface Contour {
  level: number;
  /** At zoom 0. */
  points: Point[];
}

/** Labelled lines at the legend's levels. */
export class ContourLayer {
  private readonly sheet: Sheet;
  private shown?: { picture?: Picture; scale: ColourScale };
  private contours: Contour[] = [];

  constructor(
    private readonly map: LeafletMap,
    private readonly surface: Surface,
  ) {
    this.sheet = new Sheet(map, "contours", (pen, viewport) => this.draw(pen, viewport));
  }

  /** Without a picture, the layer is hidden. */
  show(picture: Picture | undefined, scale: ColourScale): void {
    if (picture === this.shown?.picture && scale === this.shown?.scale) return;
    this.shown = { picture, scale };
    this.contours = picture ? this.trace(picture, scale.levels(8)) : [];
    this.sheet.setVisible(picture !== undefined);
  }

  private trace({ cells, grid }: Picture, levels: number[]): Contour[] {
    const contours = new Contours(cells, grid.columns, grid.rows);
    const project = ([column, row]: number[]): Point =>
      this.map.project(this.surface.toMap(grid.west + column * grid.cell, grid.north - row * grid.cell), 0);
    return levels.flatMap((level) => contours.lines(level).map((line) => ({ level, points: line.map(project) })));
  }

  private draw(pen: CanvasRenderingContext2D, { scale, left, top, width, height }: Viewport): void {
    const [onLight, onDark] = [new Path2D(), new Path2D()];
    const labels: { level: number; at: Point }[] = [];
    const isFree = (at: Point): boolean =>
      Math.min(at.x, at.y, width - at.x, height - at.y) > LABEL_ROOM / 2 &&
      labels.every((label) => label.at.distanceTo(at) > LABEL_ROOM);
    for (const { level, points } of this.contours) {
      const pixels = points.map((point) => point.multiplyBy(scale).subtract([left, top]));
      const path = this.shown && isLightAt(this.shown.scale, level) ? onLight : onDark;
      let length = 0;
      let last = pixels[0];
      path.moveTo(last.x, last.y);
      for (const pixel of pixels) {
        const step = pixel.distanceTo(last);
        if (step < SHORTEST_STEP && pixel !== pixels.at(-1)) continue;
        path.lineTo(pixel.x, pixel.y);
        length += step;
        last = pixel;
      }
      const at = length > LABELLED_LENGTH && pixels.slice(pixels.length >> 2, -(pixels.length >> 2)).find(isFree);
      if (at) labels.push({ level, at });
    }
    Object.assign(pen, { strokeStyle: "#10151c90" }).stroke(onLight);
    Object.assign(pen, { strokeStyle: "#ffffff80" }).stroke(onDark);

    Object.assign(pen, { font: "600 11px sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { fillStyle: "#10151c", strokeStyle: "#ffffffe6", lineWidth: 3, lineJoin: "round" });
    for (const { level, at } of labels) {
      pen.strokeText(formatValue(level), at.x, at.y);
      pen.fillText(formatValue(level), at.x, at.y);
    }
  }
}
