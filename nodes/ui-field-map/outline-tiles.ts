/* The bundled outlines are cut into web Mercator tiles, so that a browser fetches only the part that it shows. */

/** Each path is x, y of its first point and then the steps to the others, in units of the tile. */
export interface OutlineTile {
  /** Rings, to be filled by the even-odd rule. Where they were cut, they run outside the tile. */
  land: number[][];
  borders: number[][];
}

/** The side of a tile in its own units. */
export const OUTLINE_UNITS = 32_768;

/** One coarse tile holds the world. Detailed ones are cut at this zoom. */
export const DETAIL_ZOOM = 4;

export function outlinePath(zoom: number, x: number, y: number): string {
  return `outlines/${zoom}-${x}-${y}.json`;
}
