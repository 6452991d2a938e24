import { Selection, type SelectionPlan } from "./selection.js";
import { END, START, T, type Viewpoint } from "./space-time.js";
import { type Branch, branchOf, buildTree, isBranch, LEAF_SIZE, type Sample, type Tree } from "./span-tree.js";

/** A chunk is taken apart when this share of it has expired, so that one long forecast cannot hold the rest. */
const SPENT = 0.9;

export interface StreamOptions {
  /** How long after its end a sample counts. */
  keep: number;
  /** The newest sample never expires. */
  lasting?: boolean;
  /** The most samples that are built into a tree in one go. */
  chunkSize: number;
}

interface Chunk {
  tree: Branch;
  samples: Sample[];
  spentAt: number;
}

/** The stored samples of one variable. They are kept in chunks, which never change, and small ones are merged. */
export class Stream {
  /** Includes expired samples that have not been let go yet. */
  size = 0;
  /** The latest end of any sample. */
  newest = -Infinity;
  /** Samples that end before this have expired. */
  private cutoff = -Infinity;
  private lastStart = -Infinity;
  /** The latest end among the samples that have begun, as it was last looked up. */
  private lastEnd = -Infinity;
  private chunks: Chunk[] = [];
  private firstSpent = Infinity;
  private fresh: Sample[] = [];
  /** A tree of the chunks, and a leaf of the fresh samples. */
  private readonly trees = [branchOf([]), branchOf([])];
  private changed = false;
  private readonly selection: Selection;
  private readonly order: (readonly number[])[];

  constructor(
    plan: SelectionPlan,
    private readonly viewpoint: Viewpoint,
    private readonly options: StreamOptions,
  ) {
    this.selection = new Selection(plan, viewpoint);
    this.order = [...plan.methods.map(({ axes }) => axes), [T]];
  }

  add(sample: Sample): void {
    this.fresh.push(sample);
    this.size++;
    this.changed = true;
    this.newest = Math.max(this.newest, sample.span[END]);
    this.lastStart = Math.max(this.lastStart, sample.span[START]);
    if (this.fresh.length >= this.options.chunkSize) this.seal();
  }

  /** The value at the viewpoint, or NaN. */
  value(): number {
    const now = this.viewpoint.at[T];
    if (this.changed) this.refresh();
    const oldest = now - this.options.keep;
    // A gap in recorded data is bridged, or else the sample after it would pass for the closest.
    const bridged = this.options.lasting || this.lastStart > now;
    if (bridged && this.lastEnd <= oldest) for (const tree of this.trees) this.findLastEnd(tree, now);
    this.expire(bridged ? Math.min(oldest, this.lastEnd) : oldest);
    return this.selection.valueIn(this.trees, this.cutoff);
  }

  /** Lets go of the samples that end before `cutoff`. */
  expire(cutoff: number): void {
    if (cutoff > this.cutoff) this.cutoff = cutoff;
    if (this.cutoff <= this.firstSpent) return;
    const spent = this.chunks.filter(({ spentAt }) => spentAt < this.cutoff);
    this.chunks = this.chunks.filter(({ spentAt }) => spentAt >= this.cutoff);
    this.plant();
    for (const { samples } of spent) {
      this.size -= samples.length;
      for (const sample of samples) if (sample.span[END] >= this.cutoff) this.add(sample);
    }
    this.refresh();
  }

  /** Lets the oldest chunk expire early, if it lies before `now`. Returns whether it did. */
  shed(now: number): boolean {
    if (this.chunks.length === 0) this.seal();
    if (!(this.firstSpent < now)) return false;
    this.expire(this.firstSpent + 0.001);
    return true;
  }

  private findLastEnd(tree: Tree, now: number): void {
    if (tree.span[START] > now || tree.span[END] <= this.lastEnd) return;
    if (!isBranch(tree)) this.lastEnd = tree.span[END];
    else for (let i = tree.children.length - 1; i >= 0; i--) this.findLastEnd(tree.children[i], now);
  }

  private refresh(): void {
    if (this.fresh.length > LEAF_SIZE) this.seal();
    this.trees[1] = branchOf([...this.fresh]);
    this.changed = false;
  }

  /** Merging only chunks of like size rebuilds each sample a logarithmic number of times. */
  private seal(): void {
    let samples = this.fresh;
    this.fresh = [];
    this.changed = true;
    for (let last; (last = this.chunks.at(-1)?.samples); this.chunks.pop()) {
      if (last.length > 2 * samples.length || last.length + samples.length > this.options.chunkSize) break;
      samples = last.concat(samples);
    }
    const ends = new Float64Array(samples.map(({ span }) => span[END])).sort();
    this.chunks.push({ tree: buildTree(samples, this.order), samples, spentAt: ends[Math.floor(ends.length * SPENT)] });
    this.plant();
  }

  private plant(): void {
    // The newest first: they are the likeliest to be near.
    const trees = this.chunks.map(({ tree }) => tree).reverse();
    this.trees[0] = buildTree(trees, this.order);
    this.firstSpent = this.chunks.reduce((first, { spentAt }) => Math.min(first, spentAt), Infinity);
  }
}
