// Simulated readings for comparing two ways of computing the same frames.
import assert from "node:assert/strict";
import { framesOf } from "../../dist/lib/model/frame.js";
import { randomFrom } from "./engine.mjs";

export const END = Date.UTC(2025, 0, 1, 12);

/** Each gives places in the unit square, or near it. */
export const LAYOUTS = {
  scattered: (random) => () => [random(), random()],
  beyond: (random) => () => [2.5 * random() - 0.75, 2.5 * random() - 0.75],
  road: (random) => () => [0.4 * random(), 0.3 + 0.01 * random()],
  // Equal distances and distance 0 at every turn.
  lattice: (random) => () => [Math.floor(random() * 16) / 16, Math.floor(random() * 16) / 16],
  stations(random) {
    const sites = Array.from({ length: 30 }, () => [random(), random()]);
    return () => sites[Math.floor(random() * sites.length)];
  },
};

/** Readings on a square plan in the minute up to END, at whole seconds. */
export function scene({ layout = "scattered", count, side, seed = 1, ids = 50 }) {
  const random = randomFrom(seed);
  const place = LAYOUTS[layout](random);
  return Array.from({ length: count }, () => {
    const [x, y] = place().map((share) => share * side);
    const id = ids ? `s${Math.floor(random() * ids)}` : undefined;
    return { id, x, y, time: END - 1000 * Math.floor(random() * 60), value: (100 * x) / side + 20 * random() };
  });
}

export function assertSameBytes(actual, expected) {
  const [ours, theirs] = [actual, expected].map(framesOf);
  assert.equal(ours.length, theirs.length);
  for (const [i, frame] of theirs.entries()) {
    assert.deepEqual(Object.keys(ours[i].bands), Object.keys(frame.bands));
    for (const [name, band] of Object.entries(frame.bands))
      assert.ok(band.equals(ours[i].bands[name]), `${name} differs`);
    assert.equal(ours[i].readings, frame.readings);
  }
}
