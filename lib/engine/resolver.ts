import { MAX_TRIAL_K } from "../analysis/trials.js";
import type { Brief, Evidence } from "../analysis/tuning.js";
import type { Executor } from "../execute/jobs.js";
import type { Snapshot } from "../index/snapshot.js";
import type { Model } from "../interpolate/method.js";
import type { FrameHeader } from "../model/frame.js";
import { type Grid, longerSide } from "../model/grid.js";
import { SECOND } from "../model/units.js";
import { checkInterpolation, type InterpolationSettings, MAX_KRIGING_K } from "../settings/query.js";
import { formatVariogram } from "../settings/variogram.js";
import type { PinnedWindow, Span } from "./window.js";

/** The paper's window of 32 time units on a grid of 512 cells. */
const WINDOW_SHARE_OF_SIDE = 1 / 16;

/** A query's settings with the defaults worked out for one window. */
export function briefFor(settings: InterpolationSettings, grid: Grid, span: Span): Brief {
  const { method, power, repeats, variogram } = settings;
  // A window of no length has no time differences to weigh.
  const window = span.end - span.start || SECOND;
  const anisotropy = settings.anisotropy ?? window / (longerSide(grid) * WINDOW_SHARE_OF_SIDE);
  const k = Math.min(settings.k, { nearest: 1, idw: Infinity, kriging: MAX_KRIGING_K, auto: MAX_TRIAL_K }[method]);
  const radius = settings.radius ?? Infinity;
  return {
    base: { method: method === "auto" ? "idw" : method, k, power, radius, anisotropy, repeats },
    auto: method === "auto",
    anisotropyGiven: settings.anisotropy !== undefined,
    variogram,
  };
}

/** The model, if the settings leave nothing of it to the readings. `sd` asks for a standard deviation. */
export function fixedModel({ base, auto, variogram }: Brief, sd: boolean): Model | undefined {
  if (auto) return undefined;
  if (base.method !== "kriging" && !sd) return base;
  return typeof variogram === "object" ? { ...base, variogram } : undefined;
}

/** Snapshots that hold each of a window's readings once. */
export function snapshotsOf({ parts }: PinnedWindow): Snapshot[] {
  const snapshots = parts.map(({ snapshot }) => snapshot);
  return snapshots[0].end === snapshots[snapshots.length - 1].end ? snapshots.slice(-1) : snapshots;
}

/** What was learnt from a run of windows. It is forgotten with the readings, and when time goes back. */
export class Memory<Learnt> {
  private run?: { generation: number; firstEnd: number; lastStart: number; sensorType?: string; learnt?: Learnt };

  /** The place for what is learnt up to this window. */
  at({ generation, start, end, sensorType }: PinnedWindow): { learnt?: Learnt } {
    const { run } = this;
    const goesOn =
      run?.generation === generation &&
      end >= run.firstEnd &&
      end > run.lastStart &&
      (sensorType ?? run.sensorType) === run.sensorType;
    return (this.run = goesOn
      ? Object.assign(run, { lastStart: start })
      : { generation, firstEnd: end, lastStart: start, sensorType });
  }
}

/** Works out the model for each window of one query. Fitting and tuning are done on the threads. */
export class Resolver {
  private readonly models = new WeakMap<PinnedWindow, Promise<Model>>();
  private readonly memory = new Memory<Evidence>();

  constructor(
    private readonly grid: Grid,
    private readonly settings: InterpolationSettings,
    private readonly executor: Executor,
    private readonly sd = false,
  ) {
    checkInterpolation(settings, sd);
  }

  /** The model of all the frames of a window. */
  resolve(window: PinnedWindow): Promise<Model> {
    const model = this.models.get(window) ?? this.tune(window);
    this.models.set(window, model);
    return model;
  }

  /** The settings as a user would spell them, to make the same frame again. */
  describe({ method, k, power, radius, anisotropy, repeats, variogram }: Model): FrameHeader["settings"] {
    return {
      method,
      ...(this.settings.method === "auto" && { chosenBy: "auto" }),
      k: k === Infinity ? "all" : k,
      ...(method === "idw" && { power }),
      ...(radius < Infinity && { radius }),
      anisotropy: anisotropy / SECOND,
      repeats,
      ...(variogram && { variogram: formatVariogram(variogram) }),
    };
  }

  private async tune(window: PinnedWindow): Promise<Model> {
    const brief = briefFor(this.settings, this.grid, window);
    const fixed = fixedModel(brief, this.sd);
    if (fixed) return fixed;
    const past = this.memory.at(window);
    const tuned = await this.executor.run("tune", { snapshots: snapshotsOf(window), brief, evidence: past.learnt });
    past.learnt = tuned.evidence;
    return tuned.model;
  }
}
