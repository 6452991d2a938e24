import type { Map as LeafletMap } from "leaflet";
import { extentOf, type Grid } from "../../../lib/model/grid.js";
import type { ColourScale } from "../../../lib/raster/scale.js";
import { element } from "./dom.js";
import { overlay } from "./sheet.js";
import type { Surface } from "./surface.js";
import type { Picture } from "./unpack.js";

/** The opacity left where the field has faded most. It must not be taken for no data. */
const FAINTEST = 0.22;

/** The coloured cells. */
export class FieldLayer {
  private readonly pen: CanvasRenderingContext2D;
  private readonly image: ImageData;
  private readonly colours: Uint8ClampedArray<ArrayBuffer>;

  constructor(
    map: LeafletMap,
    grid: Grid,
    private readonly surface: Surface,
    opacity: number,
  ) {
    const { width, height } = surface.warp ?? { width: grid.columns, height: grid.rows };
    const canvas = Object.assign(element("canvas", ""), { width, height });
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.image = new ImageData(width, height);
    this.colours = surface.warp ? new Uint8ClampedArray(4 * grid.columns * grid.rows) : this.image.data;
    overlay("field", canvas, surface.bounds).addTo(map).setOpacity(opacity);
    // Round a pole, the grid's border is no closed shape on the map.
    if (surface.warp && surface.bounds.getEast() - surface.bounds.getWest() < 180) {
      canvas.style.clipPath = borderOf(map, grid, surface, width);
    }
    // Smoothing would smear large cells into values that the frame does not have.
    const sharpen = (): void => {
      canvas.style.imageRendering = canvas.clientWidth > 6 * width ? "pixelated" : "auto";
    };
    map.on("moveend", sharpen);
    sharpen();
  }

  show({ cells, faded }: Picture, scale: ColourScale): void {
    const { colours, image } = this;
    scale.paint(cells, colours);
    if (faded) for (let at = 0; at < faded.length; at++) colours[4 * at + 3] *= 1 - (faded[at] / 255) * (1 - FAINTEST);
    this.surface.warp?.pixels(colours, image.data);
    this.pen.putImageData(image, 0, 0);
  }
}

/** A warped grid has a stepped edge. This CSS polygon runs just inside the steps. */
function borderOf(map: LeafletMap, grid: Grid, { bounds, toMap }: Surface, pixelsAcross: number): string {
  const STEPS = 32;
  const inset = (grid.cell * grid.columns) / pixelsAcross;
  const [west, south, east, north] = extentOf(grid).map((side, at) => side + (at < 2 ? inset : -inset));
  const corners = [
    [west, north],
    [east, north],
    [east, south],
    [west, south],
  ];
  const origin = map.project(bounds.getNorthWest(), 0);
  const size = map.project(bounds.getSouthEast(), 0).subtract(origin);
  const points = corners.flatMap((from, side) =>
    Array.from({ length: STEPS }, (_, step) => {
      const [x, y] = from.map((start, axis) => start + ((corners[(side + 1) % 4][axis] - start) * step) / STEPS);
      const share = map.project(toMap(x, y), 0).subtract(origin).unscaleBy(size);
      return `${100 * share.x}% ${100 * share.y}%`;
    }),
  );
  return `polygon(${points.join()})`;
}
