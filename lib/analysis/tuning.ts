import { Point } from "../index/points.js";
import type { Model } from "../interpolate/method.js";
import { type Variogram, VARIOGRAM_MODELS, type VariogramModel } from "../model/variogram.js";
import type { Network } from "./network.js";
import { advance, type Judge, open, type Race } from "./race.js";
import { fingerprint } from "./readings.js";
import { remembering } from "./remember.js";
import { firstVariogram, type Freedom, rivalsOf, rounded, type Spacing } from "./rivals.js";
import { MAX_TRIAL_K, Trials } from "./trials.js";

/** A query's settings, with what they leave open. */
export interface Brief {
  /** As given, with defaults. For `auto`, it is where IDW starts. */
  base: Model;
  auto: boolean;
  anisotropyGiven: boolean;
  /** As given: whole, or the only model to fit. */
  variogram?: Variogram | VariogramModel;
}

/** What `auto` has learnt from the windows so far. It is plain data. */
export interface Evidence {
  /** For IDW's k, power and anisotropy. */
  idw: Race;
  /** For kriging's variogram and anisotropy. */
  kriging: Race;
  /** Between the best IDW and the best kriging, with each k. */
  final: Race;
  spacing: Spacing;
  /** How many trials the races were opened on. */
  openedOn: number;
  /** The fingerprints of the last trials that counted. Windows overlap, and a reading is evidence once. */
  seen: number[];
}

export interface Tuned {
  model: Model;
  evidence?: Evidence;
}

/** This and the steps of a race bound the cost, however many readings there are. */
const MAX_TRIALS = 1000;
/** The races wait until this share of the trials is new, so a short slide does not multiply the cost. */
const LEAST_FRESH = 0.25;
/**
 * Fewer sensors say little about a variogram. IDW then starts in the lead, so that `auto` does as the defaults do until
 * the evidence is clear, and the Gaussian model, which magnifies a wild reading, is fitted only if it is asked for.
 */
const MANY_SENSORS = 30;
const FIRST_KRIGING_K = 16;
const KRIGING_KS = [8, FIRST_KRIGING_K, MAX_TRIAL_K];

/** Fills in what a query leaves open, by predicting a sample of the window's readings from the other sensors. */
export function tune(network: Network, brief: Brief, earlier?: Evidence): Tuned {
  const tuning = new Tuning(new Trials(network, brief.base, MAX_TRIALS), brief);
  if (!brief.auto) return { model: tuning.calibrate(brief.base, tuning.fit(spacingOf(tuning.trials))) };
  // A network that has more than doubled, as at the start of a stream, is another network.
  const known = earlier && tuning.trials.readings.length <= 2 * earlier.openedOn;
  const evidence = known ? tuning.advance(earlier) : tuning.open();
  return { model: tuning.calibrate(evidence.final.leader, evidence.kriging), evidence };
}

/** The races of one window. */
class Tuning {
  private readonly many: boolean;
  private readonly freedom: Freedom;
  private readonly byError: Judge;
  private readonly byLikelihood: Judge;

  constructor(
    readonly trials: Trials,
    private readonly brief: Brief,
  ) {
    this.many = trials.network.sensors.count >= MANY_SENSORS;
    const models = VARIOGRAM_MODELS.filter((model) => this.many || model !== "gaussian");
    this.freedom = {
      anisotropy: brief.auto && !brief.anisotropyGiven && takesTime(trials.network),
      models: typeof brief.variogram === "object" ? [] : brief.variogram ? [brief.variogram] : models,
    };
    this.byError = { trials, losses: remembering((model) => trials.squaredErrors(model)), stake: (loss) => loss };
    // A deviance that falls by 0.01 is a variance that falls by 1%.
    this.byLikelihood = { trials, losses: remembering((model) => trials.deviances(model)), stake: () => 1 };
  }

  fit(spacing: Spacing): Race {
    const { base, variogram: given = "exponential" } = this.brief;
    const variogram = typeof given === "object" ? given : firstVariogram(given, spacing);
    const first: Model = { ...base, method: "kriging", k: FIRST_KRIGING_K, variogram };
    return open(first, (model) => rivalsOf(model, this.freedom, spacing), this.byLikelihood);
  }

  open(): Evidence {
    const { trials, byError } = this;
    const spacing = spacingOf(trials);
    const idw = open(this.brief.base, (model) => rivalsOf(model, this.freedom, spacing), byError);
    const kriging = this.fit(spacing);
    const favourite = this.many ? kriging : idw;
    const final = open(favourite.leader, (leader) => besides(leader, finalists(idw, kriging)), byError);
    return { idw, kriging, final, spacing, openedOn: trials.readings.length, seen: this.fingerprints() };
  }

  advance(earlier: Evidence): Evidence {
    const seen = this.fingerprints();
    const known = new Set(earlier.seen);
    const fresh = [...seen.keys()].filter((trial) => !known.has(seen[trial]));
    if (fresh.length <= LEAST_FRESH * seen.length) return earlier;
    const step = (race: Race, judge: Judge): Race =>
      advance(race, rivalsOf(race.leader, this.freedom, earlier.spacing), judge, fresh);
    const idw = step(earlier.idw, this.byError);
    const kriging = step(earlier.kriging, this.byLikelihood);
    // A finalist's tally outlasts a step in its own race.
    const field = finalists(idw, kriging);
    const heirOf = (model: Model): Model => field.find((other) => sameFinalist(model, other)) as Model;
    const leader = heirOf(earlier.final.leader);
    const tallies = earlier.final.tallies.map((tally) => ({ ...tally, rival: heirOf(tally.rival) }));
    const final = advance({ leader, tallies }, besides(leader, field), this.byError, fresh);
    return { ...earlier, idw, kriging, final, seen };
  }

  /** Gives a model the fitted variogram, scaled so that its standard deviations are as large as its errors. */
  calibrate(model: Model, { leader }: Race): Model {
    const { trials, brief } = this;
    if (typeof brief.variogram === "object") return { ...model, variogram: brief.variogram };
    const shape = leader.variogram as Variogram;
    const ratio = trials.varianceRatio({ ...model, variogram: shape });
    const sill = rounded(Number.isNaN(ratio) ? varianceOf(trials.network) / (1 + shape.nugget) : ratio);
    return { ...model, variogram: { ...shape, sill, nugget: rounded(shape.nugget * sill) } };
  }

  private fingerprints(): number[] {
    return this.trials.readings.map((reading) => fingerprint(this.trials.network.points, reading));
  }
}

function finalists(idw: Race, kriging: Race): Model[] {
  return [idw.leader, ...KRIGING_KS.map((k) => ({ ...kriging.leader, k }))];
}

function sameFinalist(a: Model, b: Model): boolean {
  return a.method === b.method && (a.method === "idw" || a.k === b.k);
}

function besides(leader: Model, field: Model[]): Model[] {
  return field.filter((model) => !sameFinalist(model, leader));
}

function spacingOf(trials: Trials): Spacing {
  const far = trials.distanceTo(FIRST_KRIGING_K) || trials.network.buckets.side;
  return { near: Math.min(far, trials.distanceTo(1) || far / 4), far };
}

function takesTime({ points }: Network): boolean {
  return points.times.subarray(0, points.end >> 2).some((time) => time !== points.times[0]);
}

/** Of the values, for when no reading can be predicted. */
function varianceOf({ points }: Network): number {
  const values = Float64Array.from(
    { length: points.end >> 2 },
    (_, i) => points.numbers[(i << 2) + Point.Value],
  ).sort();
  const mean = values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length;
  return values.reduce((sum, value) => sum + (value - values[0] - mean) ** 2, 0) / (values.length - 1) || 0;
}
