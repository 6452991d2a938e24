import { Audit, type Report } from "../engine/quality/audit.js";
import type { WindowTask } from "../engine/continuous-query.js";
import { Engine } from "../engine/engine.js";
import { TileMaker } from "../engine/tile-maker.js";
import type { PinnedWindow } from "../engine/window.js";
import { listOf } from "../expression/tree.js";
import { InputError, messageOf, SettingError } from "../model/errors.js";
import type { Raster } from "../model/frame.js";
import type { Grid } from "../model/grid.js";
import { type Reading, type ReadingBatch, type Reject, toBatches } from "../model/reading.js";
import { formatTime } from "../model/units.js";
import { type OptionsOf, parseSettings, type SettingsOf, type SettingsTable } from "../settings/declare.js";
import { librarySettings } from "../settings/engine.js";
import { probeSettings } from "../settings/probe.js";
import { interpolationSettings, querySettings, type WindowSettings, windowSettings } from "../settings/query.js";
import { streamQuerySettings } from "../settings/stream-query.js";
import { validationSettings } from "../settings/validation.js";
import { readPlaces } from "./places.js";
import { planQuery } from "./plan.js";
import { checkRows, type Probe, Prober, probesOf, routesOf, type RouteSummary } from "./probe.js";
import { type Answer, answerer, loadRegions } from "./stream-query.js";

const PROBE = { ...windowSettings, ...interpolationSettings, route: probeSettings.route, step: probeSettings.step };
const QUERY = { regions: streamQuerySettings.regions };

export type FieldOptions = OptionsOf<typeof librarySettings>;
export type RasterOptions = OptionsOf<typeof querySettings>;
export type QueryOptions = OptionsOf<typeof QUERY>;
export type ProbeOptions = OptionsOf<typeof PROBE>;
export type ValidateOptions = OptionsOf<typeof validationSettings>;

export interface Probed {
  /** For each frame in turn, one for each place. */
  probes: Probe[];
  routes: RouteSummary[];
}

/** A date, or milliseconds since the Unix epoch. */
type Time = Date | number;
/** The next window waits for a promise that it returns. */
type Listener<Result> = (result: Result) => unknown;
type Stop = () => void;

/** Which windows are asked about, and what is made of each. */
interface Question<Result> {
  windows: WindowSettings;
  answer(window: PinnedWindow): Promise<Result>;
}

/** The engine for programs, with settings spelled as in a flow. A window's `end` is by default now. */
export class SpatialField {
  readonly grid: Grid;
  private running?: Engine;
  /** What went wrong in the watches that have no `onError`, for `complete` to throw. */
  private failure?: { error: unknown };

  constructor(options: FieldOptions = {}) {
    const { keep, ...settings } = readOptions(librarySettings, options);
    this.running = new Engine(settings, { keep });
    this.grid = this.running.grid;
  }

  /** Stores readings, given one by one or as batches of columns, and returns those that it cannot use. */
  insert(given: Reading | ReadingBatch | readonly Reading[] | readonly ReadingBatch[]): Reject[] {
    const items = (Array.isArray(given) ? given : [given]) as unknown[];
    if (!items.every((item) => typeof item === "object" && item !== null)) {
      throw new InputError("insert takes readings as objects; createReader makes them from text");
    }
    return this.engine.insert(items.every(isBatch) ? items : toBatches((items as Reading[]).map(tidied)));
  }

  /** The frame or movie of one window. */
  async raster(options: RasterOptions = {}, end?: Time): Promise<Raster> {
    return this.ask(this.rasters(options), end);
  }

  /** The raster or the aggregates that a query's text gives for one window. */
  async query(text: string, options: QueryOptions = {}, end?: Time): Promise<Answer> {
    return this.ask(this.answers(text, options), end);
  }

  /** The estimates at exact places: a point, a list of them, CSV or GeoJSON. A line is a route. */
  async probe(points: object | string, options: ProbeOptions = {}, end?: Time): Promise<Probed> {
    const settings = readOptions(PROBE, options);
    const prober = new Prober(this.engine, settings);
    const answer = async (window: PinnedWindow): Promise<Probed> => {
      const places = await readPlaces(points, this.grid, settings);
      checkRows(places, settings.frames);
      const frames = await prober.estimate(window, places);
      return { probes: await probesOf(places, frames), routes: routesOf(places, frames) };
    };
    return this.ask({ windows: settings, answer }, end);
  }

  /** The errors of predicting each of a window's readings from the other sensors. */
  async validate(options: ValidateOptions = {}, end?: Time): Promise<Report> {
    return this.ask(this.reports(options), end);
  }

  /** Calls back with each window's frame or movie, until the function that it returns is called. */
  watch(options: RasterOptions, onRaster: Listener<Raster>, onError?: Listener<unknown>): Stop {
    return this.follow(this.rasters(options), onRaster, onError);
  }

  watchQuery(text: string, options: QueryOptions, onAnswer: Listener<Answer>, onError?: Listener<unknown>): Stop {
    return this.follow(this.answers(text, options), onAnswer, onError);
  }

  /** Each report covers all the windows so far. */
  watchValidation(options: ValidateOptions, onReport: Listener<Report>, onError?: Listener<unknown>): Stop {
    return this.follow(this.reports(options), onReport, onError);
  }

  /** Ends a replay, and resolves when all its windows are out. Rejects if a watch without `onError` has lost one. */
  async complete(): Promise<void> {
    await this.engine.complete();
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure.error;
  }

  /** Forgets every reading. The watches go on. */
  reset(): void {
    this.engine.reset();
  }

  /** Ends the watches and the threads, and frees the memory. */
  async close(): Promise<void> {
    const engine = this.running;
    this.running = undefined;
    await engine?.close();
  }

  private get engine(): Engine {
    if (!this.running) throw new InputError("the field is closed");
    return this.running;
  }

  private rasters(options: RasterOptions): Question<Raster> {
    const settings = readOptions(querySettings, options);
    const maker = new TileMaker(this.grid, settings, this.engine.executor);
    return { windows: settings, answer: (window) => maker.raster(window) };
  }

  private answers(text: string, options: QueryOptions): Question<Answer> {
    const plan = planQuery(text, loadRegions(readOptions(QUERY, options).regions));
    return { windows: plan.settings, answer: answerer(this.engine, plan) };
  }

  private reports(options: ValidateOptions): Question<Report> {
    const audit = new Audit(this.grid, readOptions(validationSettings, options), this.engine.executor);
    return { windows: audit.windows, answer: async (window) => (await audit.add(window)).report() };
  }

  private ask<Result>({ windows, answer }: Question<Result>, end?: Time): Promise<Result> {
    const { engine } = this;
    const time = end?.valueOf();
    if (time !== undefined && !Number.isFinite(time)) {
      throw new InputError("a window's end must be a Date, or milliseconds since 1970");
    }
    return engine.withWindow(windows, time, (window) => {
      const { lostUpTo } = engine.index;
      if (window.start >= lostUpTo) return answer(window);
      const loss = `readings up to ${formatTime(lostUpTo)} have expired`;
      throw new InputError(`the window starts at ${formatTime(window.start)}, but ${loss}: set keep to hold them`);
    });
  }

  private follow<Result>(question: Question<Result>, listener: Listener<Result>, onError = this.warn): Stop {
    const { engine } = this;
    let stopped = false;
    const task: WindowTask = {
      run: async (window) => {
        const result = await question.answer(window);
        if (!stopped && this.running) await listener(result);
      },
      // What onError throws is the program's own uncaught exception, and does not end the query.
      fail: (error) => queueMicrotask(() => onError(error)),
    };
    const isWholeReplay = engine.settings.clock === "replay" && engine.index.lostUpTo === -Infinity;
    const query = engine.watch(question.windows, task, isWholeReplay ? -Infinity : undefined);
    return () => {
      stopped = true;
      engine.drop(query);
    };
  }

  private readonly warn: Listener<unknown> = (error) => {
    this.failure ??= { error };
    process.emitWarning(messageOf(error));
  };
}

function isBatch(item: object): item is ReadingBatch {
  return "count" in item && "value" in item && typeof item.value === "object" && item.value !== null;
}

/** A database's rows have null for what is missing, dates for times, and ids of any kind. */
function tidied(reading: Reading): Reading {
  const { id, sensorType, time } = reading;
  if (typeof id !== "object" && sensorType !== null && typeof time === "number") return reading;
  return { ...reading, id: id?.toString(), sensorType: sensorType ?? undefined, time: time?.valueOf() };
}

/** No form or help stands between a program and a misspelt name, which would silently take its default. */
function readOptions<Table extends SettingsTable>(table: Table, options: object): SettingsOf<Table> {
  const stranger = Object.keys(options).find((name) => !Object.hasOwn(table, name));
  if (stranger) throw new SettingError(stranger, `is not a setting here; expected ${listOf(Object.keys(table))}`);
  return parseSettings(table, options);
}
