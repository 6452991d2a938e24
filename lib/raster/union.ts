import { InputError } from "../model/errors.js";
import { type Bands, cellsOf, type Frame, type Raster, type Tile } from "../model/frame.js";

interface Assembly {
  frames: Frame[];
  received: Set<number>;
  count: number;
  /** When its last tile came. */
  touched: number;
}

/** A window that was given up. */
export interface Incomplete {
  end: number;
  received: number;
  count: number;
  /** When its last tile came. */
  touched: number;
}

const MAX_ASSEMBLIES = 16;

/** The paper's grid union: puts tiles together, in whatever order they come. Windows and queries are kept apart. */
export class GridUnion {
  private readonly assemblies = new Map<string, Assembly>();

  constructor(private readonly onIncomplete: (window: Incomplete) => void = () => {}) {}

  get waiting(): number {
    return this.assemblies.size;
  }

  /** Returns the frame or movie that the tile completes. */
  add(tile: Tile, now = 0): Raster | undefined {
    const { id, index, count } = tile.parts;
    const assembly = this.assemblies.get(id) ?? this.begin(id, count);
    const frame = (assembly.frames[tile.frame] ??= emptyFrame(tile));
    Object.assign(frame, tile.header);
    for (const name of Object.keys(frame.bands)) paste(tile, name, frame);
    assembly.touched = now;
    if (assembly.received.add(index).size < count) return undefined;
    this.assemblies.delete(id);
    const { frames } = assembly;
    return frames.length === 1
      ? frame
      : { kind: "movie", start: frames[0].start, end: frames[frames.length - 1].end, frames };
  }

  /** Gives up the windows that have had no tile since `time`. */
  abandonBefore(time: number): void {
    for (const [id, assembly] of this.assemblies) if (assembly.touched < time) this.abandon(id, assembly);
  }

  clear(): void {
    this.assemblies.clear();
  }

  private begin(id: string, count: number): Assembly {
    if (this.assemblies.size >= MAX_ASSEMBLIES) {
      this.abandon(...[...this.assemblies].reduce((a, b) => (b[1].touched < a[1].touched ? b : a)));
    }
    const assembly = { frames: [], received: new Set<number>(), count, touched: 0 };
    this.assemblies.set(id, assembly);
    return assembly;
  }

  private abandon(id: string, { frames, received, count, touched }: Assembly): void {
    this.assemblies.delete(id);
    this.onIncomplete({ end: frames[frames.length - 1].end, received: received.size, count, touched });
  }
}

/** Checks that a message's payload is a tile. */
export function asTile(payload: unknown): Tile {
  const tile = payload as Partial<Tile> | null | undefined;
  if (tile?.kind === "tile" && tile.parts && tile.header && tile.bands?.value instanceof Uint8Array)
    return tile as Tile;
  throw new InputError("msg.payload is not a tile from an interpolator");
}

function emptyFrame({ header, bands }: Tile): Frame {
  const bytes = header.grid.columns * header.grid.rows * 4;
  const entries = Object.keys(bands).map((name) => [name, Buffer.allocUnsafeSlow(bytes)]);
  return { kind: "frame", ...header, bands: Object.fromEntries(entries) as Bands };
}

function paste(tile: Tile, band: string, frame: Frame): void {
  const [source, target] = [tile.bands[band], frame.bands[band]].map((bytes) => cellsOf(bytes as Buffer));
  for (let row = 0; row < tile.rows; row++) {
    const cells = source.subarray(row * tile.columns, (row + 1) * tile.columns);
    target.set(cells, (tile.row + row) * frame.grid.columns + tile.column);
  }
}
