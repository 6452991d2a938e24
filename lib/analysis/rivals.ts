import { CORRELATIONS } from "../interpolate/covariance.js";
import type { Model } from "../interpolate/method.js";
import type { Variogram, VariogramModel } from "../model/variogram.js";

/** What tuning may change. */
export interface Freedom {
  anisotropy: boolean;
  /** The variogram models to choose from. With none, its numbers stay as well. */
  models: readonly VariogramModel[];
}

/** The usual distances from a reading to its nearest neighbour and to a far one. They give tuning its scale. */
export interface Spacing {
  near: number;
  far: number;
}

const IDW_KS = [1, 2, 4, 8, 12, 16, 24, 32];
const POWERS = [0.5, 1, 1.5, 2, 3, 4, 6];
/** Each model's first range, in distances to a far neighbour. */
const FIRST_RANGES: Record<VariogramModel, number> = { spherical: 4, exponential: 2, gaussian: 1 };
/** As a share of the sill. Without any nugget, a Gaussian variogram overshoots wildly between close readings. */
const LEAST_NUGGET = 1e-4;

/** To three digits, so that the settings on a frame are short and make that frame again. */
export function rounded(number: number): number {
  return Number(number.toPrecision(3));
}

/** Where fitting starts: half of what sets a reading apart from its nearest neighbour is noise. The sill is 1. */
export function firstVariogram(model: VariogramModel, spacing: Spacing): Variogram {
  return shaped(model, FIRST_RANGES[model] * spacing.far, 1, spacing);
}

/** The models that are a step or two from one, in one setting each. */
export function rivalsOf(model: Model, freedom: Freedom, spacing: Spacing): Model[] {
  const { method, k, power, anisotropy, variogram } = model;
  const changes: Partial<Model>[] = [];
  if (method === "idw") {
    changes.push(...beside(k, IDW_KS).map((k) => ({ k })), ...beside(power, POWERS).map((power) => ({ power })));
  }
  if (freedom.anisotropy) {
    const ratios = [1 / 16, 1 / 4, 4, 16].map((factor) => anisotropy * factor);
    changes.push(...ratios.filter((ratio) => ratio >= 1e-9 && ratio <= 1e18).map((anisotropy) => ({ anisotropy })));
  }
  if (variogram && freedom.models.length > 0) {
    changes.push(...variogramsBeside(variogram, freedom, spacing).map((variogram) => ({ variogram })));
  }
  return changes.map((change) => ({ ...model, ...change }));
}

function beside(value: number, steps: number[]): number[] {
  return [...steps.filter((step) => step < value).slice(-2), ...steps.filter((step) => step > value).slice(0, 2)];
}

function variogramsBeside(variogram: Variogram, freedom: Freedom, spacing: Spacing): Variogram[] {
  const { model, range, nugget, sill } = variogram;
  // Range and nugget trade off. Holding the noise while the range changes lets each be found by itself.
  const noise = nugget / sill / riseOf(model, range, spacing);
  const ranges = [range / 2, range * 2].filter((other) => other >= spacing.near && other <= 16 * spacing.far);
  const models = freedom.models.filter((other) => other !== model);
  return [
    ...[1 / 8, 1 / 2, 2, 8].map((factor) => shaped(model, range, noise * factor, spacing)),
    ...ranges.map((other) => shaped(model, other, noise, spacing)),
    ...models.map((other) => shaped(other, (range * FIRST_RANGES[other]) / FIRST_RANGES[model], noise, spacing)),
  ];
}

/** `noise` is the nugget, in what the rest of the variogram has risen by at the nearest neighbour. */
function shaped(model: VariogramModel, range: number, noise: number, spacing: Spacing): Variogram {
  const nugget = Math.min(1 / LEAST_NUGGET, Math.max(LEAST_NUGGET, noise * riseOf(model, range, spacing)));
  return { model, sill: 1, range: rounded(range), nugget: rounded(nugget) };
}

function riseOf(model: VariogramModel, range: number, { near }: Spacing): number {
  return Math.max(Number.EPSILON, 1 - CORRELATIONS[model]((near / range) ** 2));
}
