import { addErrors, type Errors, noErrors, type Score, scoreOf } from "../../analysis/scores.js";
import type { Executor } from "../../execute/jobs.js";
import type { FrameHeader } from "../../model/frame.js";
import type { Grid } from "../../model/grid.js";
import { formatDuration } from "../../model/units.js";
import { parseSettings } from "../../settings/declare.js";
import { type WindowSettings, windowSettings } from "../../settings/query.js";
import type { ValidationSettings } from "../../settings/validation.js";
import { readingFilter } from "../filters.js";
import { Memory, Resolver } from "../resolver.js";
import { settledAll } from "../settled.js";
import { findSuspects, type Suspect } from "./suspects.js";
import { Validator } from "./validator.js";
import type { PinnedWindow } from "../window.js";

/** Sensors beyond these count overall, and have no score of their own. */
const MAX_SCORED_SENSORS = 20_000;

/** The cross-validation of all the windows so far. */
export interface Report extends Score {
  /** How many readings had no other sensor's within the radius. */
  unpredicted: number;
  windows: number;
  /** Of the readings that were new in the last window. */
  latest: Score & { start: number; end: number };
  sensorType?: string;
  /** What the last window's map would be made with. */
  settings: FrameHeader["settings"];
  /** The highest RMSE first. */
  sensors: (Score & { id: string })[];
  /** With `check`, the sensors that are suspect in the last window. */
  flagged?: Suspect[];
}

interface Totals {
  errors: Errors;
  unpredicted: number;
  windows: number;
  sensors: Map<string, Errors>;
  flagged: Set<string>;
}

/** What one window adds. */
export interface Audited {
  /** The sensors that are suspect now, and were not in the window before. */
  newlyFlagged: Suspect[];
  /** Call it before the next window. */
  report(): Report;
}

/** Keeps the score of one query over its windows, which come in order. */
export class Audit {
  /** The windows to give it. */
  readonly windows: WindowSettings;
  private readonly validator: Validator;
  private readonly resolver: Resolver;
  private readonly memory = new Memory<Totals>();

  constructor(
    private readonly grid: Grid,
    private readonly settings: ValidationSettings,
    private readonly executor: Executor,
  ) {
    this.windows = { ...parseSettings(windowSettings, {}), ...settings };
    readingFilter(this.windows, grid);
    this.validator = new Validator(grid, settings, executor, { most: settings.sample ?? Infinity, once: true });
    this.resolver = new Resolver(grid, settings, executor);
  }

  async add(window: PinnedWindow): Promise<Audited> {
    const { grid, settings, executor, resolver } = this;
    const totals = (this.memory.at(window).learnt ??= noTotals());
    const [validated, model, flagged] = await settledAll([
      this.validator.validate(window, (id, errors) => addSensor(totals.sensors, id, errors)),
      resolver.resolve(window),
      settings.check ? findSuspects(window, grid, settings, executor) : undefined,
    ]);
    addErrors(totals.errors, validated.errors);
    totals.unpredicted += validated.unpredicted;
    totals.windows++;
    const newlyFlagged = flagged?.filter(({ id }) => !totals.flagged.has(id)) ?? [];
    totals.flagged = new Set(flagged?.map(({ id }) => id));
    const { start, end, sensorType } = window;
    const report = (): Report => ({
      ...scoreOf(totals.errors),
      unpredicted: totals.unpredicted,
      windows: totals.windows,
      latest: { start, end, ...scoreOf(validated.errors) },
      ...(sensorType !== undefined && { sensorType }),
      settings: { window: formatDuration(end - start), ...resolver.describe(model) },
      ...(flagged && { flagged }),
      sensors: worstOf(totals.sensors, settings.worst),
    });
    return { newlyFlagged, report };
  }
}

function noTotals(): Totals {
  return { errors: noErrors(), unpredicted: 0, windows: 0, sensors: new Map(), flagged: new Set() };
}

function addSensor(sensors: Totals["sensors"], id: string, errors: Errors): void {
  const known = sensors.get(id);
  if (known) addErrors(known, errors);
  else if (sensors.size < MAX_SCORED_SENSORS) sensors.set(id, errors);
}

function worstOf(sensors: Totals["sensors"], most: number): Report["sensors"] {
  const meanSquare = ([n, , , squared]: Errors): number => squared / n;
  // Sorting numbers is far quicker than sorting sensors, and rules most of them out.
  const bar = Float64Array.from([...sensors.values()].map(meanSquare)).sort()[sensors.size - most] ?? 0;
  return [...sensors]
    .filter(([, errors]) => most > 0 && meanSquare(errors) >= bar)
    .sort((a, b) => meanSquare(b[1]) - meanSquare(a[1]))
    .slice(0, most)
    .map(([id, errors]) => ({ id, ...scoreOf(errors) }));
}
