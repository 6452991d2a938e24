import { centreX, centreY, type Grid, type TileArea } from "../model/grid.js";
import { ALLOWANCE, Block, gapSquared } from "./block.js";
import { bucketColumn, bucketNorth, bucketRow, bucketWest } from "./buckets.js";
import { threadCandidates } from "./candidates.js";
import { Column, type Cuboid, NONE } from "./cuboid.js";
import { Neighbours } from "./neighbours.js";
import { shellList } from "./shell-list.js";

const candidates = threadCandidates();

/** Is told the neighbours of each cell that has any. */
export interface CellVisitor {
  visit(neighbours: Neighbours, cell: number): void;
}

// These trade one kind of work against another. They change no result.
/** A block is split before its points are read if it needs both more buckets and more points than these. */
const BLOCK_BUCKETS = 14;
const BLOCK_POINTS = 1000;
const LEAF_CELLS = 16;
const LEAF_PLACES = 4;
/** A leaf with more candidates than this beyond k is split once more. */
const LEAF_SPARE = 100;

/**
 * The exact adaptive k-nearest-neighbour search (AkNN) for all cells of a tile.
 *
 * Nearby cells have nearly the same neighbours, so the work is done for blocks of cells. The shell list finds a
 * block's pivots, and they rule out most buckets and points. Each quarter of the block then narrows the candidates
 * that are left, until so few remain that each cell can look at them all.
 */
export class Search {
  readonly neighbours: Neighbours;
  private readonly block: Block;
  private readonly buckets = new Int32Array(1 << 16);
  private grid!: Grid;
  private tile!: TileArea;
  private visitor!: CellVisitor;
  private open?: Uint8Array;

  constructor(
    private readonly cuboid: Cuboid,
    k: number,
    private readonly radius: number,
  ) {
    this.neighbours = new Neighbours(cuboid.points, k);
    this.block = new Block(this.neighbours, radius);
  }

  /** Visits a tile's cells, which are numbered by rows within the tile; if given, only those that are 1 in `open`. */
  cover(grid: Grid, tile: TileArea, visitor: CellVisitor, open?: Uint8Array): void {
    this.open = open;
    this.grid = grid;
    this.tile = tile;
    this.visitor = visitor;
    this.cuboid.trim();
    this.coverFromBuckets(tile.column, tile.row, tile.columns, tile.rows);
  }

  /** Visits the wanted ones among places given as x, y, x, y, … Like cells, they share the work. It reorders `wanted`. */
  coverPlaces(coordinates: ArrayLike<number>, wanted: Int32Array, visitor: CellVisitor): void {
    const { block, neighbours, cuboid } = this;
    const fromPoints = (places: Int32Array, from: number, to: number): void => {
      if (places.length > LEAF_PLACES && to - from > neighbours.k + 2 && !isPoint(block)) {
        for (const part of halves(coordinates, places, block)) {
          surround(coordinates, part, block);
          if (block.aim()) neighbours.choose(from, to);
          block.bound();
          fromPoints(part, to, block.sift(from, to, to));
        }
        return;
      }
      neighbours.reach = this.radius * this.radius;
      for (const place of places) {
        neighbours.x = coordinates[2 * place];
        neighbours.y = coordinates[2 * place + 1];
        neighbours.choose(from, to);
        if (neighbours.count > 0) visitor.visit(neighbours, place);
      }
    };
    const fromBuckets = (places: Int32Array): void => {
      surround(coordinates, places, block);
      const side = Math.max(block.east - block.west, block.north - block.south);
      const small = side <= cuboid.buckets.side;
      const buckets = this.findBuckets(small);
      if (buckets === NONE) halves(coordinates, places, block).forEach(fromBuckets);
      else fromPoints(places, 0, this.gather(buckets));
    };
    cuboid.trim();
    if (wanted.length > 0) fromBuckets(wanted);
  }

  private place(column: number, row: number, columns: number, rows: number): void {
    const { block, grid } = this;
    block.west = centreX(grid, column);
    block.east = centreX(grid, column + columns - 1);
    block.north = centreY(grid, row);
    block.south = centreY(grid, row + rows - 1);
  }

  private isEmpty(column: number, row: number, columns: number, rows: number): boolean {
    const { open, tile } = this;
    if (!open) return columns === 0 || rows === 0;
    for (let down = 0; down < rows; down++) {
      const start = (row + down - tile.row) * tile.columns + column - tile.column;
      for (let cell = start; cell < start + columns; cell++) if (open[cell]) return false;
    }
    return true;
  }

  private coverFromBuckets(column: number, row: number, columns: number, rows: number): void {
    if (this.isEmpty(column, row, columns, rows)) return;
    this.place(column, row, columns, rows);
    const small = Math.max(columns, rows) <= Math.max(4, this.cuboid.buckets.side / this.grid.cell);
    const buckets = this.findBuckets(small);
    if (buckets !== NONE) return this.coverFromPoints(column, row, columns, rows, 0, this.gather(buckets));
    const [left, top] = [half(columns), half(rows)];
    this.coverFromBuckets(column, row, left, top);
    this.coverFromBuckets(column + left, row, columns - left, top);
    this.coverFromBuckets(column + left, row + top, columns - left, rows - top);
    this.coverFromBuckets(column, row + top, left, rows - top);
  }

  /** The block's candidates are list[from, to). */
  protected coverFromPoints(
    column: number,
    row: number,
    columns: number,
    rows: number,
    from: number,
    to: number,
  ): void {
    const cells = columns * rows;
    const { k } = this.neighbours;
    const spare = to - from - (k < Infinity ? k : 0);
    if (from === to) return;
    if (cells <= 4 || spare <= 2 || (cells <= LEAF_CELLS && spare <= LEAF_SPARE))
      return this.visitCells(column, row, columns, rows, from, to);
    const [left, top] = [half(columns), half(rows)];
    this.narrow(column, row, left, top, from, to);
    this.narrow(column + left, row, columns - left, top, from, to);
    this.narrow(column + left, row + top, columns - left, rows - top, from, to);
    this.narrow(column, row + top, left, rows - top, from, to);
  }

  private narrow(column: number, row: number, columns: number, rows: number, from: number, to: number): void {
    if (this.isEmpty(column, row, columns, rows)) return;
    const { block } = this;
    this.place(column, row, columns, rows);
    if (block.aim()) this.neighbours.choose(from, to);
    block.bound();
    this.coverFromPoints(column, row, columns, rows, to, block.sift(from, to, to));
  }

  private visitCells(column: number, row: number, columns: number, rows: number, from: number, to: number): void {
    const { neighbours, grid, tile, visitor, open } = this;
    neighbours.reach = this.radius * this.radius;
    for (let down = 0; down < rows; down++) {
      neighbours.y = centreY(grid, row + down);
      const rowStart = (row + down - tile.row) * tile.columns - tile.column;
      for (let step = 0; step < columns; step++) {
        // To and fro, so that each cell starts from the neighbours of one beside it.
        const at = column + (down & 1 ? columns - 1 - step : step);
        if (open && !open[rowStart + at]) continue;
        neighbours.x = centreX(grid, at);
        neighbours.choose(from, to);
        if (neighbours.count > 0) visitor.visit(neighbours, rowStart + at);
      }
    }
  }

  /** Lists the buckets that can hold candidates for the block and returns their number, or NONE to split it. */
  private findBuckets(small: boolean): number {
    const { block, cuboid } = this;
    if (block.aim()) this.walkShells();
    block.bound();
    const { buckets, occupied, firstRun } = cuboid;
    const { side } = buckets;
    const most = small ? Infinity : Math.max(BLOCK_BUCKETS, BLOCK_POINTS / cuboid.density);
    // A reading may be filed a rounding error outside its bucket.
    const pad = side * 1e-4;
    const range = block.range + pad;
    const left = Math.max(occupied.left, bucketColumn(buckets, block.west - range));
    const right = Math.min(occupied.right, bucketColumn(buckets, block.east + range));
    const top = Math.max(occupied.top, bucketRow(buckets, block.north + range));
    const bottom = Math.min(occupied.bottom, bucketRow(buckets, block.south - range));
    let count = 0;
    for (let row = top | 0; row <= bottom && top <= 255; row++) {
      const north = bucketNorth(buckets, row);
      for (let column = left | 0; column <= right && left <= 255; column++) {
        if (firstRun[(row << 8) | column] === NONE) continue;
        const west = bucketWest(buckets, column);
        if (block.lagRoom(west - pad, west + side + pad, north - side - pad, north + pad) < 0) continue;
        if (count >= most) return NONE;
        this.buckets[count++] = (row << 8) | column;
      }
    }
    return count;
  }

  /** Finds the pivots by the shell list: outward until no bucket can hold a nearer point. */
  private walkShells(): void {
    const { cuboid, neighbours } = this;
    const { x, y, reach } = neighbours;
    const { buckets, firstRun, timeCells } = cuboid;
    const { left, right, top, bottom } = cuboid.occupied;
    const area = buckets.side * buckets.side;
    // From a place beyond the occupied buckets, the walk starts at the nearest of them.
    const homeColumn = Math.max(left, Math.min(right, bucketColumn(buckets, x))) | 0;
    const homeRow = Math.max(top, Math.min(bottom, bucketRow(buckets, y))) | 0;
    const west = bucketWest(buckets, homeColumn);
    const north = bucketNorth(buckets, homeRow);
    const toHome = gapSquared(x, west, west + buckets.side) + gapSquared(y, north - buckets.side, north);
    const lastShell =
      Math.max(homeColumn - left, right - homeColumn) ** 2 + Math.max(homeRow - top, bottom - homeRow) ** 2;
    neighbours.first = candidates.count = 0;
    let worst = Infinity;
    for (let shells = shellList(), i = 0; left <= right; i++) {
      if (i === shells.gaps.length) shells = shellList(2 * shells.reach);
      const nearest = toHome + shells.gaps[i] * area;
      if (nearest >= worst || nearest > reach || shells.gaps[i] > lastShell) break;
      const column = homeColumn + shells.columns[i];
      const row = homeRow + shells.rows[i];
      if (column < left || column > right || row < top || row > bottom || firstRun[(row << 8) | column] === NONE)
        continue;
      const found = cuboid.column((row << 8) | column);
      const { columns, cellStarts } = cuboid;
      const record = found * Column.Count;
      const ground =
        gapSquared(x, columns[record + Column.West], columns[record + Column.East]) +
        gapSquared(y, columns[record + Column.South], columns[record + Column.North]);
      if (ground > reach) continue;
      for (
        let cell = 0, at = found * (timeCells + 1);
        cell < timeCells && ground + cell * cell * area < worst;
        cell++, at++
      ) {
        if (cellStarts[at] === cellStarts[at + 1]) continue;
        neighbours.choose(0, candidates.enter(cuboid.points, cellStarts[at], cellStarts[at + 1], neighbours.count));
        worst = neighbours.worst;
      }
    }
  }

  /** Puts the block's candidates from the listed buckets at the front of the list, and returns their end. */
  private gather(bucketCount: number): number {
    const { cuboid, block } = this;
    const { timeCells } = cuboid;
    let end = (candidates.count = 0);
    for (let i = 0; i < bucketCount; i++) {
      const column = cuboid.column(this.buckets[i]);
      const { columns, cellStarts } = cuboid;
      const record = column * Column.Count;
      const room = block.lagRoom(
        columns[record + Column.West],
        columns[record + Column.East],
        columns[record + Column.South],
        columns[record + Column.North],
      );
      if (room < 0) continue;
      const cells = Math.min(timeCells, Math.floor((Math.sqrt(room) * ALLOWANCE) / cuboid.buckets.side) + 1) | 0;
      const at = column * (timeCells + 1);
      end = candidates.enter(cuboid.points, cellStarts[at], cellStarts[at + cells], end);
    }
    return block.sift(0, end, 0);
  }
}

/** Splits at a power of two, so that blocks end up whole and square. */
function half(cells: number): number {
  return cells < 2 ? cells : 1 << (31 - Math.clz32(cells - 1));
}

function surround(coordinates: ArrayLike<number>, places: Int32Array, block: Block): void {
  block.west = block.south = Infinity;
  block.east = block.north = -Infinity;
  for (const place of places) {
    block.west = Math.min(block.west, coordinates[2 * place]);
    block.east = Math.max(block.east, coordinates[2 * place]);
    block.south = Math.min(block.south, coordinates[2 * place + 1]);
    block.north = Math.max(block.north, coordinates[2 * place + 1]);
  }
}

function isPoint({ west, east, south, north }: Block): boolean {
  return west === east && south === north;
}

/** Parts a block's places at the middle of its longer side. Neither part is empty. */
function halves(coordinates: ArrayLike<number>, places: Int32Array, block: Block): Int32Array[] {
  const axis = +(block.north - block.south > block.east - block.west);
  const [low, high] = axis ? [block.south, block.north] : [block.west, block.east];
  const middle = (low + high) / 2;
  let first = 0;
  for (let i = 0; i < places.length; i++) {
    const place = places[i];
    const at = coordinates[2 * place + axis];
    if (at > middle || at === high) continue;
    places[i] = places[first];
    places[first++] = place;
  }
  return [places.subarray(0, first), places.subarray(first)];
}
