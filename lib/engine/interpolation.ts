import type { Interpolation } from "../interpolate/method.js";
import type { FrameHeader } from "../model/frame.js";
import { type Grid, longerSide } from "../model/grid.js";
import { SECOND } from "../model/units.js";
import type { InterpolationSettings } from "../settings/query.js";
import type { Span } from "./window.js";

/** The paper's window of 32 time units on a grid of 512 cells. */
const WINDOW_SHARE_OF_SIDE = 1 / 16;

/** A query's settings with every default worked out for one window and centre. */
export function interpolationFor(
  settings: InterpolationSettings,
  grid: Grid,
  span: Span,
  centre: number,
): Interpolation {
  const { method, power, repeats } = settings;
  // A window of no length has no time differences to weigh.
  const window = span.end - span.start || SECOND;
  const anisotropy = settings.anisotropy ?? window / (longerSide(grid) * WINDOW_SHARE_OF_SIDE);
  const k = method === "nearest" ? 1 : settings.k;
  return { method, k, power, radius: settings.radius ?? Infinity, anisotropy, repeats, centre };
}

/** The settings as a user would spell them. */
export function describeInterpolation({
  method,
  k,
  power,
  radius,
  anisotropy,
  repeats,
}: Interpolation): FrameHeader["settings"] {
  return {
    method,
    k: k === Infinity ? "all" : k,
    ...(method === "idw" && { power }),
    ...(radius < Infinity && { radius }),
    anisotropy: anisotropy / SECOND,
    repeats,
  };
}
