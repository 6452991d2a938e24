import type { LatLng, Map as LeafletMap } from "leaflet";
import type { ColourScale } from "../../../lib/raster/scale.js";
import { isLightAt, strokeCased } from "./ink.js";
import { Sheet, type Viewport } from "./sheet.js";
import type { Surface } from "./surface.js";
import type { Picture } from "./unpack.js";

/** With more in view than this, dots become specks: quick to draw, and they leave the field visible. */
const MAX_DISCS = 400;
const FLAG_COLOUR = "#e5173f";

/** The sensors, on one canvas. */
export class DotLayer {
  private readonly sheet: Sheet;
  private shown?: { picture: Picture; scale: ColourScale };
  /** The x and y of each dot at zoom 0. */
  private points = new Float64Array();
  private radius = 0;

  constructor(
    private readonly map: LeafletMap,
    private readonly surface: Surface,
  ) {
    this.sheet = new Sheet(map, "dots", (pen, viewport) => this.draw(pen, viewport));
  }

  /** `scale` is that of the readings' values. Without a picture, the layer is hidden. */
  show(picture: Picture | undefined, scale: ColourScale): void {
    if (picture !== this.shown?.picture) this.points = picture ? this.project(picture) : new Float64Array();
    this.shown = picture && { picture, scale };
    this.sheet.setVisible(picture !== undefined);
  }

  /** The dot nearest to a position, if it is within `slack` pixels of touching it. */
  near(position: LatLng, slack: number): number | undefined {
    const { points } = this;
    const { x, y } = this.map.project(position, 0);
    let least = ((this.radius + slack) / 2 ** this.map.getZoom()) ** 2;
    let nearest: number | undefined;
    for (let at = 0; at < points.length; at += 2) {
      const square = (points[at] - x) ** 2 + (points[at + 1] - y) ** 2;
      if (square <= least) [least, nearest] = [square, at / 2];
    }
    return nearest;
  }

  private project({ grid, dots }: Picture): Float64Array<ArrayBuffer> {
    const [east = [], south = []] = dots?.columns ?? [];
    const points = new Float64Array(2 * east.length);
    for (let dot = 0; dot < east.length; dot++) {
      const { x, y } = this.map.project(this.surface.toMap(grid.west + east[dot], grid.north - south[dot]), 0);
      points[2 * dot] = x;
      points[2 * dot + 1] = y;
    }
    return points;
  }

  private draw(pen: CanvasRenderingContext2D, { scale: zoom, left, top, width, height }: Viewport): void {
    const dots = this.shown?.picture.dots;
    if (!this.shown || !dots) return;
    const { scale } = this.shown;
    const values = dots.columns[3];
    const xOf = (dot: number): number => this.points[2 * dot] * zoom - left;
    const yOf = (dot: number): number => this.points[2 * dot + 1] * zoom - top;
    const inView = [...values.keys()].filter(
      (dot) => xOf(dot) >= 0 && xOf(dot) <= width && yOf(dot) >= 0 && yOf(dot) <= height,
    );
    const disc = (dot: number, radius: number, colour: string): void => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(xOf(dot), yOf(dot), radius, 0, 2 * Math.PI);
      pen.fill();
    };

    const room = Math.sqrt((width * height) / Math.max(inView.length, 1));
    if (inView.length > MAX_DISCS) {
      const side = Math.max(1, Math.min(room / 9, 2.5));
      this.radius = side / 2;
      for (const [onLight, ink] of [
        [true, "#0007"],
        [false, "#fff6"],
      ] as const) {
        pen.fillStyle = ink;
        for (const dot of inView) {
          if (isLightAt(scale, values[dot]) === onLight)
            pen.fillRect(xOf(dot) - side / 2, yOf(dot) - side / 2, side, side);
        }
      }
    } else {
      this.radius = Math.max(3, Math.min(room / 16, 6.5));
      for (const dot of inView) {
        disc(dot, this.radius + 0.75, "#0007");
        disc(dot, this.radius, "#fff");
        disc(dot, this.radius * 0.72, scale.colour(values[dot]));
      }
    }
    for (const dot of dots.flagged) drawFlag(pen, xOf(dot), yOf(dot), Math.max(this.radius, 3) + 4);
  }
}

/** A ring with a slash, so that the mark does not rest on colour alone. */
function drawFlag(pen: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  const mark = new Path2D();
  mark.arc(x, y, radius, Math.PI / 4, 2.25 * Math.PI);
  mark.lineTo(x - radius * Math.SQRT1_2, y - radius * Math.SQRT1_2);
  strokeCased(pen, mark, FLAG_COLOUR, "#fff", 1.75);
}
