import { FOLDS, sensorErrors, type ValidationResult } from "../../analysis/cross-validation.js";
import { addErrors, type Errors, noErrors } from "../../analysis/scores.js";
import type { Executor } from "../../execute/jobs.js";
import { pacer } from "../../formats/pacer.js";
import { mix } from "../../index/hashing.js";
import { grown } from "../../index/rows.js";
import type { Grid } from "../../model/grid.js";
import type { InterpolationSettings } from "../../settings/query.js";
import { briefFor, fixedModel, Memory, snapshotsOf } from "../resolver.js";
import { settledAll } from "../settled.js";
import { nameOf } from "./suspects.js";
import type { PinnedWindow } from "../window.js";

export interface Scope {
  /** About how many of a window's readings to predict. */
  most: number;
  /** Leave out the readings that the window before has predicted. */
  once: boolean;
}

/** The errors of one window. */
export interface Validated {
  errors: Errors;
  /** How many more readings than before have had no other sensor's within the radius. */
  unpredicted: number;
}

/** Cross-validates the windows of one query, in order. */
export class Validator {
  private readonly memory = new Memory<{ end: number; folds: ValidationResult[] }>();

  constructor(
    private readonly grid: Grid,
    private readonly settings: InterpolationSettings,
    private readonly executor: Executor,
    private readonly scope: Scope,
  ) {}

  async validate(window: PinnedWindow, onSensor?: (id: string, errors: Errors) => void): Promise<Validated> {
    const results = await this.predict(window);
    const validated = { errors: noErrors(), unpredicted: 0 };
    const pace = pacer();
    for (const result of results) {
      validated.unpredicted += result.unpredicted;
      for (const [mark, errors] of sensorErrors(result)) {
        addErrors(validated.errors, errors);
        onSensor?.(nameOf(window, mark), errors);
        await pace();
      }
    }
    return validated;
  }

  private async predict(window: PinnedWindow): Promise<ValidationResult[]> {
    const { executor, scope } = this;
    const past = this.memory.at(window);
    // A window on request may have overtaken this one, and has then predicted its readings.
    if (scope.once && past.learnt && window.end < past.learnt.end) return [];
    const brief = briefFor(this.settings, this.grid, window);
    const fixed = fixedModel(brief, false);
    const ofSensor = fixed ? undefined : await this.foldsOf(window);
    const folds = past.learnt?.folds ?? [];
    const orders = Array.from({ length: fixed ? 1 : FOLDS }, (_, number) =>
      executor.run("validate", {
        snapshots: snapshotsOf(window),
        brief: fixed ? { ...brief, base: fixed } : brief,
        most: scope.most,
        earlier: scope.once ? folds.map(({ tried }) => tried) : [],
        fold: ofSensor && { number, ofSensor, evidence: folds[number]?.evidence },
      }),
    );
    past.learnt = { end: window.end, folds: await settledAll(orders) };
    return past.learnt.folds;
  }

  /** A sensor's fold comes from its id, so it is the same in every window, whatever the order of arrival. */
  private async foldsOf(window: PinnedWindow): Promise<Int32Array> {
    let folds = new Int32Array(0);
    const pace = pacer();
    for (const sensor of await this.executor.run("rollCall", { snapshots: snapshotsOf(window) })) {
      const hash = Buffer.from(window.parts[0].idOf(sensor)).reduce(mix, 1);
      (folds = grown(folds, sensor + 1))[sensor] = (mix(hash, 0) >>> 16) % FOLDS;
      await pace();
    }
    return folds;
  }
}
