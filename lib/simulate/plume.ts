import type { Point } from "../geo/projection.js";
import type { Random } from "./random.js";
import type { Stage } from "./stage.js";

// Lengths are shares of the region's longer side.
const WIDTH_AT_SOURCE = 0.04;
const WIDENING = 0.13;
const HALF_STRENGTH_AT = 0.55;
const PUFFS_FORM_BY = 0.2;
/** How much weaker the plume is between its puffs. */
const PUFF_DEPTH = 0.45;

/** Sine waves as [amplitude, cycles per crossing of the region]. Their periods do not fit, so nothing repeats soon. */
const VEERING: Point[] = [
  [0.42, 0.37],
  [0.2, 1.13],
  [0.05, 2.71],
];
const PUFFING: Point[] = [
  [0.65, 2.93],
  [0.35, 1.61],
];

function waves(parts: Point[], random: Random): (time: number) => number {
  const phases = parts.map(() => random());
  return (time) =>
    parts.reduce(
      (sum, [amplitude, cycles], i) => sum + amplitude * Math.sin(2 * Math.PI * (cycles * time + phases[i])),
      0,
    );
}

/** The plume's strength at a place on the stage and a time: 1 at the source, falling towards 0. */
export type Plume = (x: number, y: number, time: number) => number;

/**
 * A Gaussian plume in a veering wind. Air flies straight from the source, so what lies at some distance left a known
 * time ago, with the heading and strength of that moment. That gives any place and time in closed form.
 */
export function createPlume(stage: Stage, [sourceX, sourceY]: Point, drift: number, random: Random): Plume {
  const side = Math.max(stage.width, stage.height);
  const prevailing = Math.atan2(stage.height / 2 - sourceY, stage.width / 2 - sourceX);
  const veer = waves(VEERING, random);
  const puff = waves(PUFFING, random);
  return (x, y, time) => {
    const [dx, dy] = [(x - sourceX) / side, (y - sourceY) / side];
    const distance = Math.sqrt(dx * dx + dy * dy);
    const released = time / drift - distance;
    const heading = prevailing + veer(released);
    const offAxis = (dx - distance * Math.cos(heading)) ** 2 + (dy - distance * Math.sin(heading)) ** 2;
    const width = WIDTH_AT_SOURCE + WIDENING * distance;
    const lull = (PUFF_DEPTH * Math.min(1, distance / PUFFS_FORM_BY) * (1 + puff(released))) / 2;
    return (Math.exp(-offAxis / (2 * width * width)) * (1 - lull)) / (1 + (distance / HALF_STRENGTH_AT) ** 2);
  };
}
