import { boundsOf, widestDegree } from "../geo/bounds.js";
import type { Point, Projection } from "../geo/projection.js";
import type { Box, Grid } from "../model/grid.js";

const RADIANS = Math.PI / 180;
/** Where web maps end. */
const MAX_LATITUDE = 85.0511287798;
/** Only every so many pixels are projected. Between them the error is a few hundredths of a cell at most. */
const MESH = 16;
/** A coarse grid still gets this many pixels across, so that its cells keep straight edges. */
const MIN_SIDE = 512;

/** The web Mercator northing, in degrees like the longitude. */
function northing(lat: number): number {
  return Math.asinh(Math.tan(lat * RADIANS)) / RADIANS;
}

function latitude(northing: number): number {
  return Math.atan(Math.sinh(northing * RADIANS)) / RADIANS;
}

/** A grid resampled onto web Mercator. Making one does the projecting; keep it for all frames on the same grid. */
export class Warp {
  /** The degrees to stretch the picture between. Across 180°, east is above 180. */
  readonly bounds: Box;
  readonly width: number;
  readonly height: number;
  /** For each pixel, north row first, the position in a band of the cell under its centre; −1 outside the grid. */
  readonly cells: Int32Array;

  constructor(grid: Grid, projection: Projection, maxSide = 2048) {
    const [west, lowest, east, highest] = boundsOf(grid, projection);
    const [south, north] = [lowest, highest].map((lat) => Math.max(-MAX_LATITUDE, Math.min(lat, MAX_LATITUDE)));
    this.bounds = [west, south, east, north];
    const [across, down] = [east - west, northing(north) - northing(south)];
    // Mercator shrinks cells most nearest the equator, and even there each should get a pixel.
    const longer = Math.max(across, down);
    const side = Math.min(Math.max((longer * widestDegree(this.bounds)) / grid.cell, MIN_SIDE), maxSide);
    const [width, height] = [across, down].map((span) => Math.max(1, Math.round((side * span) / longer)));
    [this.width, this.height, this.cells] = [width, height, new Int32Array(width * height)];

    const meshRow = (row: number): Point[] => {
      const lat = latitude(northing(north) - ((row + 0.5) / height) * down);
      return Array.from({ length: Math.ceil(width / MESH) + 1 }, (_, i) => {
        const [x, y] = projection.forward(west + ((i * MESH + 0.5) / width) * across, lat);
        return [(x - grid.west) / grid.cell, (grid.north - y) / grid.cell];
      });
    };
    for (let row = 0, above = meshRow(0); row < height; row += MESH) {
      const below = meshRow(row + MESH);
      for (let line = row; line < Math.min(row + MESH, height); line++) this.fillLine(grid, line, above, below);
      above = below;
    }
  }

  private fillLine({ columns, rows }: Grid, line: number, above: Point[], below: Point[]): void {
    const { cells, width } = this;
    const down = (line % MESH) / MESH;
    const between = (i: number, axis: number): number => above[i][axis] + (below[i][axis] - above[i][axis]) * down;
    for (let i = 0; i < above.length - 1; i++) {
      let column = between(i, 0);
      let row = between(i, 1);
      const columnStep = (between(i + 1, 0) - column) / MESH;
      const rowStep = (between(i + 1, 1) - row) / MESH;
      const end = line * width + Math.min((i + 1) * MESH, width);
      for (let at = line * width + i * MESH; at < end; at++, column += columnStep, row += rowStep) {
        cells[at] = column >= 0 && column < columns && row >= 0 && row < rows ? (row | 0) * columns + (column | 0) : -1;
      }
    }
  }

  /** Warps one RGBA colour per cell, as `ColourScale.paint` gives. `out` may be an ImageData's `data`. */
  pixels(rgba: Uint8ClampedArray, out = new Uint8ClampedArray(this.cells.length * 4)): Uint8ClampedArray<ArrayBuffer> {
    const { cells } = this;
    const from = new Uint32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
    const to = new Uint32Array(out.buffer, out.byteOffset, cells.length);
    for (let i = 0; i < cells.length; i++) to[i] = cells[i] < 0 ? 0 : from[cells[i]];
    return out;
  }
}
