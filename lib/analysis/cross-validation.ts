import { ANONYMOUS } from "../index/rows.js";
import { forEachReading, type Snapshot } from "../index/snapshot.js";
import type { Model } from "../interpolate/method.js";
import { markOf, Network, networkOf, type SensorMark } from "./network.js";
import { Others } from "./others.js";
import { Predictor } from "./predictor.js";
import { filtered, fingerprint, hashOfPlace, sampleOf } from "./readings.js";
import { addError, type Errors, noErrors } from "./scores.js";
import { type Brief, type Evidence, tune, type Tuned } from "./tuning.js";

/** What is tuned or fitted is so once for each fold of the sensors, without that fold. */
export const FOLDS = 5;

/** The fingerprints of a window's readings, in ascending order, by whether they have been predicted. */
export interface Tried {
  predicted: Float64Array;
  unpredicted: Float64Array;
}

export interface ValidationOrder {
  snapshots: Snapshot[];
  brief: Brief;
  /** About how many readings to predict, over all folds. */
  most: number;
  /** From every fold of the window before: the stretches of a track change folds as the window slides. */
  earlier: Tried[];
  /** Predict only this fold, with a model tuned on the others. `ofSensor` is by code. */
  fold?: { number: number; ofSensor: Int32Array; evidence?: Evidence };
}

export interface ValidationResult {
  /** For each sensor, a SensorMark and then its Errors. */
  sensors: Float64Array;
  /** How many more readings now lack another sensor's within the radius. One that has found some counts −1. */
  unpredicted: number;
  tried: Tried;
  evidence?: Evidence;
}

/** Predicts readings at their own place and time from the other sensors in the window. */
export function crossValidate({ snapshots, brief, most, earlier, fold }: ValidationOrder): ValidationResult {
  const network = networkOf(snapshots, brief.base.anisotropy);
  const { points } = network;
  const held = (reading: number): boolean => !fold || foldOf(network, reading, fold.ofSensor) === fold.number;
  const was = (state: keyof Tried, reading: number): boolean =>
    earlier.some((tried) => includes(tried[state], fingerprint(points, reading)));
  const sample = sampleOf(points, most).filter(held);
  const targets = sample.filter((reading) => !was("predicted", reading));

  let tuned: Tuned = { model: brief.base, evidence: fold?.evidence };
  if (fold && targets.length > 0) {
    // The fold's readings are not in this network at all: they are neither trials nor anybody's neighbours.
    const rest = filtered(points, (reading) => !held(reading));
    tuned = tune(new Network(rest, network.buckets, network.anisotropy), brief, fold.evidence);
  }
  const { sensors, isolated } = predict(network, tuned.model, targets);
  const prints = (readings: number[]): Float64Array =>
    Float64Array.from(readings, (reading) => fingerprint(points, reading)).sort();
  return {
    sensors,
    unpredicted: isolated.size - targets.filter((reading) => was("unpredicted", reading)).length,
    tried: {
      predicted: prints(sample.filter((reading) => !isolated.has(reading))),
      unpredicted: prints([...isolated]),
    },
    evidence: tuned.evidence,
  };
}

/** The rows of a result. */
export function* sensorErrors({ sensors }: ValidationResult): Generator<[SensorMark, Errors]> {
  const width = 3 + noErrors().length;
  for (let at = 0; at < sensors.length; at += width) {
    const [sensor, x, y, ...errors] = sensors.subarray(at, at + width);
    yield [[sensor, x, y], errors as Errors];
  }
}

/** The codes of the sensors that have reported. */
export function rollCall(snapshots: Snapshot[]): Int32Array {
  const present = new Set<number>();
  for (const snapshot of snapshots) forEachReading(snapshot, (_x, _y, _time, _value, sensor) => present.add(sensor));
  return Int32Array.from(present);
}

function predict(network: Network, model: Model, targets: number[]): { sensors: Float64Array; isolated: Set<number> } {
  const isolated = new Set<number>();
  if (targets.length === 0) return { sensors: new Float64Array(0), isolated };
  const { points } = network;
  const others = new Others(network, model);
  const predictor = new Predictor(points, model);
  const sensors = new Map<number, { mark: SensorMark; errors: Errors }>();
  for (const reading of targets) {
    const near = others.near(reading);
    if (near.length === 0) {
      isolated.add(reading);
      continue;
    }
    const sensor = network.sensors.classOf[reading];
    const entry = sensors.get(sensor) ?? { mark: markOf(points, reading), errors: noErrors() };
    sensors.set(sensor, entry);
    addError(entry.errors, predictor.error(reading, near), predictor.variance);
  }
  const rows = [...sensors.values()].flatMap(({ mark, errors }) => [...mark, ...errors]);
  return { sensors: Float64Array.from(rows), isolated };
}

function foldOf({ points, lone, units }: Network, reading: number, ofSensor: Int32Array): number {
  if (lone) return units[reading] % FOLDS;
  const sensor = points.sensors[reading];
  return sensor === ANONYMOUS ? (hashOfPlace(points, reading) >>> 16) % FOLDS : ofSensor[sensor];
}

function includes(sorted: Float64Array, number: number): boolean {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < number) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === number;
}
