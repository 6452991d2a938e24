import { spreadFading } from "../fade.js";
import { fromPlanes } from "../planes.js";
import type { DotColumns, PackedFrame } from "../protocol.js";

export type Packed = PackedFrame<ArrayBuffer>;

export interface Dots extends Omit<NonNullable<Packed["dots"]>, "columns" | "ids"> {
  columns: DotColumns;
  ids: string[];
}

/** One band of a frame, ready to draw. */
export interface Picture extends Omit<Packed, "cells" | "faded" | "dots"> {
  cells: Float32Array;
  /** For each cell, from 0 to 255. */
  faded?: Uint8Array;
  dots?: Dots;
}

async function inflate(bytes: ArrayBuffer): Promise<Uint8Array> {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpackDots(dots: NonNullable<Packed["dots"]>): Promise<Dots> {
  const [planes, json] = await Promise.all([inflate(dots.columns), inflate(dots.ids)]);
  const ids = JSON.parse(new TextDecoder().decode(json)) as string[];
  const numbers = fromPlanes(planes, planes.length / 4);
  const columns = [0, 1, 2, 3].map((at) => numbers.subarray(at * ids.length, (at + 1) * ids.length)) as DotColumns;
  return { ...dots, columns, ids };
}

export async function unpack(packed: Packed): Promise<Picture> {
  const [planes, faded, dots] = await Promise.all([
    inflate(packed.cells),
    packed.faded && inflate(packed.faded).then((squares) => spreadFading(packed.grid, squares)),
    packed.dots && unpackDots(packed.dots),
  ]);
  return { ...packed, cells: fromPlanes(planes, packed.grid.columns), faded, dots };
}
