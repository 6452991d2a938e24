/**
 * Sums over predictions. An error is the prediction less the reading. `bounded` counts the predictions that had a
 * standard deviation, and `covered` those of them that were within two of it.
 */
export type Errors = [n: number, sum: number, absolute: number, squared: number, bounded: number, covered: number];

export interface Score {
  rmse: number;
  mae: number;
  /** Above 0 if predictions run higher than readings. */
  bias: number;
  n: number;
  /** The share of readings within two standard deviations of their prediction. */
  coverage?: number;
}

export function noErrors(): Errors {
  return [0, 0, 0, 0, 0, 0];
}

/** `variance` is NaN if there is none. */
export function addError(errors: Errors, error: number, variance: number): void {
  addErrors(errors, [1, error, Math.abs(error), error * error, +(variance >= 0), +(error * error <= 4 * variance)]);
}

export function addErrors(errors: Errors, more: Errors): void {
  more.forEach((number, i) => (errors[i] += number));
}

/** With no predictions, the figures are NaN. */
export function scoreOf([n, sum, absolute, squared, bounded, covered]: Errors): Score {
  const score = { rmse: Math.sqrt(squared / n), mae: absolute / n, bias: sum / n, n };
  return bounded > 0 ? { ...score, coverage: covered / bounded } : score;
}
