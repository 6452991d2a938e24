export const VARIOGRAM_MODELS = ["spherical", "exponential", "gaussian"] as const;
export type VariogramModel = (typeof VARIOGRAM_MODELS)[number];

/** Half the expected squared difference of two readings, by their space-time distance. The terms are gstat's. */
export interface Variogram {
  model: VariogramModel;
  /** The partial sill: the variogram levels off at `sill + nugget`. */
  sill: number;
  /** In metres. */
  range: number;
  nugget: number;
}
