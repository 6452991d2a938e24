import { END, type Viewpoint } from "./space-time.js";
import { type Branch, isBranch, type Sample } from "./span-tree.js";

/** Keeps the `count` samples nearest along `axes`, and any that tie. `closest` and `euclidean` keep one. */
export interface Method {
  axes: readonly number[];
  count: number;
}

/** How an input's samples become one value. */
export interface SelectionPlan {
  /** Applied in order. */
  methods: readonly Method[];
  /** What remains is interpolated along these axes, with the weights of this many samples. */
  interpolation: Method;
}

/** Distances this close are a tie: 0.3 − 0.2 and 0.2 − 0.1 differ in binary. */
const TIE = 1 + 1e-9;

/**
 * The data selection of Imai and Varela. A method's result is never listed, since one station's whole history may tie:
 * it is known by its reach, within which the next method searches the same tree.
 */
export class Selection {
  /** The square of each method's reach. */
  private readonly reaches: Float64Array;
  /** The least square distances that the running method has met, in rising order. */
  private readonly least: Float64Array;
  private stage = 0;
  private cutoff = -Infinity;
  private readonly found: Sample[] = [];
  private foundCount = 0;

  constructor(
    private readonly plan: SelectionPlan,
    private readonly viewpoint: Viewpoint,
  ) {
    this.reaches = new Float64Array(plan.methods.length);
    this.least = new Float64Array(Math.max(...plan.methods.map(({ count }) => count)));
  }

  /** The value at the viewpoint of the samples that end at `cutoff` or later. NaN if there is none. */
  valueIn(trees: readonly Branch[], cutoff: number): number {
    const { methods } = this.plan;
    this.cutoff = cutoff;
    this.foundCount = 0;
    this.viewpoint.lost = false;
    for (this.stage = 0; this.stage < methods.length; this.stage++) {
      for (let i = 0; i < methods[this.stage].count; i++) this.least[i] = Infinity;
      this.reaches[this.stage] = Infinity;
      for (const tree of trees) this.search(tree);
    }
    const value = this.foundCount === 1 ? this.valueOf(this.found[0]) : this.interpolate(this.remaining());
    return this.viewpoint.lost ? NaN : value;
  }

  private search({ children }: Branch): void {
    if (children.length === 2 && isBranch(children[0]) && isBranch(children[1])) {
      const left = this.distanceTo(children[0]);
      const right = this.distanceTo(children[1]);
      const nearer = right < left ? 1 : 0;
      if (this.matters(nearer ? right : left)) this.search(children[nearer] as Branch);
      if (this.matters(nearer ? left : right)) this.search(children[1 - nearer] as Branch);
      return;
    }
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      const distance = this.distanceTo(child);
      if (!this.matters(distance)) continue;
      if (isBranch(child)) this.search(child);
      else this.meet(child, distance);
    }
  }

  /** The square distance for the running method; Infinity if the tree has expired, or an earlier method left it out. */
  private distanceTo({ span }: Sample | Branch): number {
    if (span[END] < this.cutoff || this.viewpoint.lost) return Infinity;
    const { methods } = this.plan;
    for (let stage = 0; stage < this.stage; stage++) {
      if (this.viewpoint.squareDistance(span, methods[stage].axes) > this.reaches[stage] * TIE) return Infinity;
    }
    return this.viewpoint.squareDistance(span, methods[this.stage].axes);
  }

  /** Only the last method looks at ties. */
  private matters(distance: number): boolean {
    const reach = this.reaches[this.stage];
    return distance < reach || (this.isLast() && distance <= reach * TIE && distance < Infinity);
  }

  private isLast(): boolean {
    return this.stage === this.reaches.length - 1;
  }

  private meet(sample: Sample, distance: number): void {
    const { least, reaches, stage } = this;
    const last = this.plan.methods[stage].count - 1;
    if (this.isLast()) {
      if (last === 0 && distance * TIE < reaches[stage]) this.foundCount = 0;
      this.found[this.foundCount++] = sample;
    }
    if (distance >= least[last]) return;
    let at = last;
    for (; at > 0 && least[at - 1] > distance; at--) least[at] = least[at - 1];
    least[at] = distance;
    reaches[stage] = least[last];
  }

  /** Samples met early in the search may lie beyond the reach that it ended with. */
  private remaining(): Sample[] {
    const last = this.reaches.length - 1;
    const { axes } = this.plan.methods[last];
    const within = ({ span }: Sample): boolean => this.viewpoint.squareDistance(span, axes) <= this.reaches[last] * TIE;
    return this.found.slice(0, this.foundCount).filter(within);
  }

  private valueOf({ value, field }: Sample): number {
    return field ? field(this.viewpoint) : value;
  }

  private interpolate(samples: Sample[]): number {
    if (samples.length < 2) return samples.length === 0 ? NaN : this.valueOf(samples[0]);
    const { axes, count } = this.plan.interpolation;
    const points = samples.map((sample) => ({
      distance: Math.sqrt(this.viewpoint.squareDistance(sample.span, axes)),
      value: this.valueOf(sample),
    }));
    return weightedSum(points, count);
  }
}

/**
 * The paper's equation 1: each weight is 1 − distance / the sum of the distances, here scaled to add up to 1.
 * Samples that tie for the last of `most` places share it.
 */
function weightedSum(points: { distance: number; value: number }[], most: number): number {
  // The order fixes the rounding, whatever order the samples came in.
  points.sort((a, b) => a.distance - b.distance || a.value - b.value);
  const count = Math.min(most, points.length);
  const farthest = points[0].distance === 0 ? 0 : points[count - 1].distance;
  const nearer = points.filter(({ distance }) => distance * TIE < farthest);
  const tied = points.slice(nearer.length).filter(({ distance }) => distance <= farthest * TIE);
  const tiedValue = tied.reduce((sum, { value }) => sum + value, 0) / tied.length;
  if (nearer.length === 0) return tiedValue;
  const places = count - nearer.length;
  const total = nearer.reduce((sum, { distance }) => sum + distance, places * farthest);
  const ofTied = places * (1 - farthest / total) * tiedValue;
  return nearer.reduce((sum, { distance, value }) => sum + (1 - distance / total) * value, ofTied) / (count - 1);
}
