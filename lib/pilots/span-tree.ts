import type { Span, Viewpoint } from "./space-time.js";

export interface Sample {
  span: Span;
  value: number;
  /** Stands in for the value where that depends on the position. */
  field?: (viewpoint: Viewpoint) => number;
}

/** Its span covers those of all below it. */
export interface Branch {
  span: Span;
  children: Tree[];
}

export type Tree = Sample | Branch;

export const LEAF_SIZE = 8;
const PIVOT_CANDIDATES = 15;

export function isBranch(tree: Tree): tree is Branch {
  return (tree as Branch).children !== undefined;
}

export function branchOf(children: Tree[]): Branch {
  const span = [Infinity, -Infinity, Infinity, -Infinity, Infinity, -Infinity, Infinity, -Infinity];
  for (const child of children) {
    for (let end = 0; end < span.length; end += 2) {
      if (child.span[end] < span[end]) span[end] = child.span[end];
      if (child.span[end + 1] > span[end + 1]) span[end + 1] = child.span[end + 1];
    }
  }
  return { span, children };
}

/**
 * Builds a tree that is searched in the order of an input's methods. It divides along the first method's axes for as
 * long as they tell the items apart, and then along the next one's: by station, say, and within a station by time.
 */
export function buildTree(items: Tree[], order: readonly (readonly number[])[]): Branch {
  if (items.length <= LEAF_SIZE) return branchOf(items);
  if (order[0].length === 1 && isRising(items, order[0][0])) return halve(items, 0, items.length);
  return branchOf(divide(items, order).map((part) => buildTree(part, order)));
}

/** The usual case of one sensor's samples in order of time, which needs no sorting out. */
function isRising(items: Tree[], axis: number): boolean {
  return items.every(({ span }, i) => i === 0 || span[2 * axis] > items[i - 1].span[2 * axis]);
}

function halve(items: Tree[], from: number, to: number): Branch {
  if (to - from <= LEAF_SIZE) return branchOf(items.slice(from, to));
  const middle = (from + to) >> 1;
  return branchOf([halve(items, from, middle), halve(items, middle, to)]);
}

function divide(items: Tree[], order: readonly (readonly number[])[]): Tree[][] {
  for (const axes of order) {
    let widest = { end: 0, least: 0, spread: 0 };
    for (const axis of axes) {
      let [least, most] = [Infinity, -Infinity];
      for (const { span } of items) {
        if (span[2 * axis] < least) least = span[2 * axis];
        if (span[2 * axis] > most) most = span[2 * axis];
      }
      if (most - least > widest.spread) widest = { end: 2 * axis, least, spread: most - least };
    }
    if (widest.spread > 0) return divideAtMedian(items, widest.end, widest.least);
  }
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)];
}

/** Equal keys stay together, and neither part is empty. */
function divideAtMedian(items: Tree[], end: number, least: number): Tree[][] {
  const candidates = new Float64Array(Math.min(PIVOT_CANDIDATES, items.length));
  for (let i = 0; i < candidates.length; i++) {
    candidates[i] = items[Math.floor(((i + 0.5) * items.length) / candidates.length)].span[end];
  }
  const pivot = candidates.sort()[candidates.length >> 1];
  const parts: Tree[][] = [[], []];
  for (const item of items) parts[item.span[end] < pivot || item.span[end] === least ? 0 : 1].push(item);
  return parts;
}
