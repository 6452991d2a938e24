import type { Map as LeafletMap } from "leaflet";
import { DETAIL_ZOOM, OUTLINE_UNITS, outlinePath, type OutlineTile } from "../outline-tiles.js";
import { strokeCased } from "./ink.js";
import { Sheet, type Viewport } from "./sheet.js";

/** The world's side in pixels at zoom 0. */
const WORLD = 256;

type Shapes = Record<keyof OutlineTile, Path2D>;

/** Shared by the page's maps. */
const tiles = new Map<string, { shapes?: Shapes; loaded: Promise<void> }>();

function pathOf(paths: number[][]): Path2D {
  return new Path2D(paths.map((steps) => `M0 0m${steps.join(" ")}`).join(""));
}

function tileAt(path: string): { shapes?: Shapes; loaded: Promise<void> } {
  const load = async (): Promise<void> => {
    const { land, borders } = (await (await fetch(new URL(path, import.meta.url))).json()) as OutlineTile;
    tile.shapes = { land: pathOf(land), borders: pathOf(borders) };
  };
  const tile = tiles.get(path) ?? { loaded: load() };
  tiles.set(path, tile);
  return tile;
}

/** The offline base map: land under the field, coasts and borders over it. */
export function addOutlines(map: LeafletMap): void {
  const colour = (name: string): string => getComputedStyle(map.getContainer()).getPropertyValue(`--field-map-${name}`);
  const awaited = new Set<string>();
  let removed = false;
  map.on("unload", () => (removed = true));

  const layer = (
    name: "land" | "coast",
    draw: (pen: CanvasRenderingContext2D, shapes: Shapes, pixel: number) => void,
  ): Sheet =>
    new Sheet(map, name, (pen, viewport) => {
      for (const { path, x, y, side } of tilesIn(viewport)) {
        const { shapes, loaded } = tileAt(path);
        if (!shapes) {
          // A tile that failed is tried again at the next move.
          if (!awaited.has(path)) void loaded.then(redraw, () => tiles.delete(path) && awaited.delete(path));
          awaited.add(path);
          continue;
        }
        pen.save();
        pen.beginPath();
        pen.rect(
          Math.round(x),
          Math.round(y),
          Math.round(x + side) - Math.round(x),
          Math.round(y + side) - Math.round(y),
        );
        pen.clip();
        pen.transform(side / OUTLINE_UNITS, 0, 0, side / OUTLINE_UNITS, x, y);
        draw(pen, shapes, OUTLINE_UNITS / side);
        pen.restore();
      }
    });

  const sheets = [
    layer("land", (pen, { land }) => {
      pen.fillStyle = colour("land");
      pen.fill(land, "evenodd");
    }),
    layer("coast", (pen, { land, borders }, pixel) => {
      strokeCased(pen, borders, colour("coast"), colour("casing"), 0.6 * pixel);
      strokeCased(pen, land, colour("coast"), colour("casing"), pixel);
    }),
  ];
  function redraw(): void {
    if (!removed) for (const sheet of sheets) sheet.redraw();
  }
  redraw();
}

function* tilesIn({
  scale,
  left,
  top,
  width,
  height,
}: Viewport): Generator<{ path: string; x: number; y: number; side: number }> {
  const zoom = scale >= 2 ** DETAIL_ZOOM ? DETAIL_ZOOM : 0;
  const across = 2 ** zoom;
  const side = (WORLD * scale) / across;
  for (let row = Math.floor(top / side); row < across && row * side < top + height; row++) {
    for (let column = Math.floor(left / side); column * side < left + width; column++) {
      const path = outlinePath(zoom, ((column % across) + across) % across, row);
      yield { path, x: column * side - left, y: row * side - top, side };
    }
  }
}
