import type { Point } from "../geo/projection.js";
import { type Line, type Polygon, polygonsOf } from "./rings.js";

/** A contour stays this share of a cell away from a cell's centre, so that rings never touch or collapse. */
const GAP = 1e-3;

// A point of a contour is named by a lattice node and a kind: a crossing of the edge that runs right or down from
// the node, at the lower or the upper level, or the node itself.
const [RIGHT, DOWN, UPPER, NODE, PINCH, KINDS] = [0, 1, 2, 4, 5, 6];

/** Each point's successor, with the higher values, or the inside of a band, on the map's left. */
type Segments = Map<number, number>;

/**
 * Marching squares between the centres of cells, carried on to the grid's border. Squares that touch a cell without
 * data are left out, so a line ends where the data end. Points are in cells from the north-west corner, y down:
 * the first cell's centre is (0.5, 0.5). A value equal to a level lies below it.
 */
export class Contours {
  /** The cells, inside a frame of nodes that repeat the outermost ones. */
  private readonly nodes: Float32Array;
  private readonly stride: number;
  /** Whether the square whose top left corner is this node has data at all corners. */
  private readonly whole: Uint8Array;
  /** From a square's top left corner to its corners, anticlockwise on the map. Side i runs from corner i to i + 1. */
  private readonly corners: number[];
  /** From the name of a square's top left node to the names of its sides' crossings. */
  private readonly sides: number[];

  constructor(
    cells: Float32Array,
    private readonly columns: number,
    private readonly rows: number,
  ) {
    const stride = (this.stride = columns + 2);
    const nodes = (this.nodes = new Float32Array(stride * (rows + 2)));
    for (let row = 0; row < rows + 2; row++) {
      const start = Math.max(0, Math.min(row - 1, rows - 1)) * columns;
      nodes.set(cells.subarray(start, start + columns), row * stride + 1);
      nodes[row * stride] = cells[start];
      nodes[row * stride + columns + 1] = cells[start + columns - 1];
    }
    const whole = (this.whole = new Uint8Array(nodes.length));
    for (let row = 0; row <= rows; row++) {
      for (let at = row * stride; at <= row * stride + columns; at++) {
        whole[at] = Number.isFinite(nodes[at] + nodes[at + 1] + nodes[at + stride] + nodes[at + stride + 1]) ? 1 : 0;
      }
    }
    this.corners = [0, stride, stride + 1, 1];
    this.sides = [DOWN, stride * KINDS + RIGHT, KINDS + DOWN, RIGHT];
  }

  /** The lines along which the field equals a level. */
  lines(level: number): Line[] {
    const levels = [Math.fround(level)];
    const segments: Segments = new Map();
    this.march(levels[0], (from, to) => segments.set(from, to));
    const ends = new Set(segments.values());
    const open = [...segments.keys()].filter((name) => !ends.has(name));
    return [...this.follow(open, segments, levels), ...this.follow(segments.keys(), segments, levels)];
  }

  /** The area with values in (from, to]; either may be infinite. Outer rings run anticlockwise on the map. */
  band(from: number, to: number): Polygon[] {
    const levels = [Math.fround(from), Math.fround(to)];
    const segments: Segments = new Map();
    this.march(levels[0], (start, end) => segments.set(start, end));
    this.march(levels[1], (start, end) => segments.set(end + UPPER, start + UPPER));
    this.closeAlongRim(levels, segments);
    return polygonsOf(this.follow(segments.keys(), segments, levels), -1);
  }

  private march(level: number, found: (from: number, to: number) => void): void {
    const { nodes, whole, stride, sides } = this;
    for (let at = 0; at < nodes.length - stride - 1; at++) {
      const [a, b, c, d] = [nodes[at], nodes[at + stride], nodes[at + stride + 1], nodes[at + 1]];
      const above = (a > level ? 1 : 0) | (b > level ? 2 : 0) | (c > level ? 4 : 0) | (d > level ? 8 : 0);
      if (above === 0 || above === 15 || !whole[at]) continue;
      const nextAbove = (above >> 1) | ((above & 1) << 3);
      // In a saddle the middle decides which corners are joined.
      const turn = (a + b + c + d) / 4 > level ? 1 : 3;
      for (let side = 0; side < 4; side++) {
        if (!(above & ~nextAbove & (1 << side))) continue;
        let entry = (side + turn) % 4;
        while (!(~above & nextAbove & (1 << entry))) entry = (entry + turn) % 4;
        found(at * KINDS + sides[side], at * KINDS + sides[entry]);
      }
    }
  }

  /** Adds the stretches of the data's edge that lie in a band. */
  private closeAlongRim([low, high]: number[], segments: Segments): void {
    const { nodes, whole, stride, corners, sides } = this;
    const beyond = [-1, stride, 1, -stride];
    const endOf = (at: number, side: number, corner: number): number => {
      const node = at + corners[corner];
      if (nodes[node] <= low) return at * KINDS + sides[side];
      if (nodes[node] > high) return at * KINDS + sides[side] + UPPER;
      // Where two squares meet only at a corner, the lower one keeps clear of the upper.
      const across = corner === 0 ? -1 : corner === 3 ? 1 : 0;
      const pinched = across && whole[at - stride + across] && !whole[at - stride] && !whole[at + across];
      return node * KINDS + (pinched ? PINCH : NODE);
    };
    for (let at = 0; at < whole.length; at++) {
      if (!whole[at] || (at > stride && whole[at - 1] & whole[at + 1] & whole[at - stride] & whole[at + stride]))
        continue;
      for (let side = 0; side < 4; side++) {
        if (whole[at + beyond[side]]) continue;
        const [from, to] = [endOf(at, side, side), endOf(at, side, (side + 1) % 4)];
        if (from !== to) segments.set(from, to);
      }
    }
  }

  /** Joins segments into lines, using them up. */
  private follow(starts: Iterable<number>, segments: Segments, levels: number[]): Line[] {
    const lines: Line[] = [];
    for (const start of starts) {
      const line: Line = [];
      for (let name: number | undefined = start; name !== undefined;) {
        line.push(this.pointOf(name, levels));
        const next: number | undefined = segments.get(name);
        segments.delete(name);
        name = next;
      }
      lines.push(line);
    }
    return lines;
  }

  private pointOf(name: number, levels: number[]): Point {
    const { nodes, stride, columns, rows } = this;
    const kind = name % KINDS;
    const node = (name - kind) / KINDS;
    const [column, row] = [node % stride, Math.floor(node / stride)];
    const [x, y] = [Math.max(0, Math.min(column - 0.5, columns)), Math.max(0, Math.min(row - 0.5, rows))];
    if (kind >= NODE) return [x, kind === PINCH ? y + GAP / 2 : y];
    const down = kind % UPPER === DOWN;
    const share = (levels[kind < UPPER ? 0 : 1] - nodes[node]) / (nodes[node + (down ? stride : 1)] - nodes[node]);
    const along = GAP + share * (1 - 2 * GAP);
    return down ? [x, y + along] : [x + along, y];
  }
}
