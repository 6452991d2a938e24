import type { ColourScale } from "../../../lib/raster/scale.js";

/** Whether dark ink shows better than light on a colour. */
export function isLight(red: number, green: number, blue: number): boolean {
  return 0.299 * red + 0.587 * green + 0.114 * blue >= 128;
}

export function isLightAt(scale: ColourScale, value: number): boolean {
  const { table } = scale;
  const at = 4 * Math.min(Math.floor((scale.position(value) * table.length) / 4), table.length / 4 - 1);
  return isLight(table[at], table[at + 1], table[at + 2]);
}

/** Strokes a line over a wider one of another colour, so that it shows on any part of the field. */
export function strokeCased(
  pen: CanvasRenderingContext2D,
  path: Path2D,
  colour: string,
  casing: string,
  width: number,
): void {
  Object.assign(pen, { strokeStyle: casing, lineWidth: 2.5 * width }).stroke(path);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke(path);
}
