import { gapSquared } from "../index/block.js";

/** A box is the least and the greatest x, then y, then time. */
export const BOX = 6;
const LEAF_ITEMS = 8;

/** A search of a tree. It visits every item that is not ruled out. */
export interface Seeker {
  x: number;
  y: number;
  time: number;
  anisotropy: number;
  /** Squared limits on the ground and in space-time. A visit may lower `worst`. */
  reach: number;
  worst: number;
  /** The owner whose items are left out. */
  absent: number;
  /** `ground` is the squared distance to the item's box on the ground. */
  visit(item: number, ground: number): void;
}

/** A k-d tree of space-time boxes. Unlike a frame's cuboid, it can be searched from any time, with any anisotropy. */
export class BoxTree {
  private readonly items: Int32Array;
  /** Node 1 is the root, and node n has the children 2n and 2n + 1, each with half its items. */
  private readonly nodes: Float64Array;
  /** Who owns all of a node's items, or −1. A long track is then left out in a few steps. */
  private readonly soleOwners: Int32Array;

  /** `anisotropy` only shapes the tree. */
  constructor(
    private readonly boxes: Float64Array,
    private readonly owners: Int32Array,
    private readonly anisotropy: number,
  ) {
    this.items = Int32Array.from(owners.keys());
    this.soleOwners = new Int32Array(4 * Math.ceil(owners.length / LEAF_ITEMS));
    this.nodes = new Float64Array(this.soleOwners.length * BOX);
    if (owners.length > 0) this.build(1, 0, owners.length);
  }

  search(seeker: Seeker): void {
    if (this.items.length > 0) this.descend(seeker, 1, 0, this.items.length);
  }

  private descend(seeker: Seeker, node: number, from: number, to: number): void {
    if (this.soleOwners[node] === seeker.absent) return;
    if (to - from <= LEAF_ITEMS) {
      for (let i = from; i < to; i++) {
        const item = this.items[i];
        if (this.owners[item] === seeker.absent || !(gap(seeker, this.boxes, item) <= seeker.worst)) continue;
        seeker.visit(item, groundGap(seeker, this.boxes, item));
      }
      return;
    }
    const middle = (from + to) >> 1;
    const low = gap(seeker, this.nodes, 2 * node);
    const high = gap(seeker, this.nodes, 2 * node + 1);
    if (high < low && high <= seeker.worst) this.descend(seeker, 2 * node + 1, middle, to);
    if (low <= seeker.worst) this.descend(seeker, 2 * node, from, middle);
    if (!(high < low) && high <= seeker.worst) this.descend(seeker, 2 * node + 1, middle, to);
  }

  private build(node: number, from: number, to: number): void {
    const { items, boxes, nodes, owners } = this;
    let widest = 0;
    let width = -1;
    for (let side = 0; side < BOX; side += 2) {
      let least = Infinity;
      let most = -Infinity;
      for (let i = from; i < to; i++) {
        const at = items[i] * BOX + side;
        if (boxes[at] < least) least = boxes[at];
        if (boxes[at + 1] > most) most = boxes[at + 1];
      }
      nodes[node * BOX + side] = least;
      nodes[node * BOX + side + 1] = most;
      // A fixed station's box is as long as the window, and no cut in time separates two of them.
      const first = items[from] * BOX + side;
      const spread = (most - least - (boxes[first + 1] - boxes[first])) / (side === 4 ? this.anisotropy : 1);
      if (spread > width) [widest, width] = [side, spread];
    }
    let owned = from;
    while (owned < to && owners[items[owned]] === owners[items[from]]) owned++;
    this.soleOwners[node] = owned === to ? owners[items[from]] : -1;
    if (to - from <= LEAF_ITEMS) return;
    const middle = (from + to) >> 1;
    this.select(widest, from, to - 1, middle);
    this.build(2 * node, from, middle);
    this.build(2 * node + 1, middle, to);
  }

  /** Hoare's selection: no item before `rank` has a greater `side` than one after it. */
  private select(side: number, left: number, right: number, rank: number): void {
    const { items, boxes } = this;
    while (left < right) {
      const pivot = boxes[items[rank] * BOX + side];
      let i = left;
      let j = right;
      while (i <= j) {
        while (boxes[items[i] * BOX + side] < pivot) i++;
        while (boxes[items[j] * BOX + side] > pivot) j--;
        if (i > j) break;
        const item = items[i];
        items[i++] = items[j];
        items[j--] = item;
      }
      if (j < rank) left = i;
      if (rank < i) right = j;
    }
  }
}

function groundGap({ x, y }: Seeker, boxes: Float64Array, box: number): number {
  const at = box * BOX;
  return gapSquared(x, boxes[at], boxes[at + 1]) + gapSquared(y, boxes[at + 2], boxes[at + 3]);
}

/** The squared space-time distance to a box; NaN if it is out of reach. */
function gap(seeker: Seeker, boxes: Float64Array, box: number): number {
  const ground = groundGap(seeker, boxes, box);
  if (ground > seeker.reach) return NaN;
  const { time, anisotropy } = seeker;
  return ground + gapSquared(time, boxes[box * BOX + 4], boxes[box * BOX + 5]) / (anisotropy * anisotropy);
}
