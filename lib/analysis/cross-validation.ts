import { ANONYMOUS } from "../index/rows.js";
import { forEachReading, type Snapshot } from "../index/snapshot.js";
import type { Model } from "../interpolate/method.js";
import { markOf, Network, networkOf, type SensorMark } from "./network.js";
import { Others } from "./others.js";
import { Predictor } from "./predictor.js";
import { filtered, fingerprint, hashOfPlace, sampleOf } from "./readings.js";
import { addError, type Errors, noErrors } from "./scores.js";
import { type Brief, type Evidence, tune } from "./tuning.js";

/** What is tuned or fitted is so once for each fold of the sensors, without that fold. */
export const FOLDS = 5;

export interface ValidationOrder {
  snapshots: Snapshot[];
  brief: Brief;
  /** About how many readings to predict, over all folds. */
  most: number;
  /** The fingerprints of readings that an earlier window has predicted, in ascending order. */
  predicted: Float64Array;
  /** Predict only this fold, with a model tuned on the others. `ofSensor` is by code. */
  fold?: { number: number; ofSensor: Int32Array; evidence?: Evidence };
}

export interface ValidationResult {
  /** For each sensor, a SensorMark and then its Errors. */
  sensors: Float64Array;
  /** How many readings had no other sensor's within the radius. */
  unpredicted: number;
  /** For the next window's order. */
  predicted: Float64Array;
  evidence?: Evidence;
}

/** Predicts readings at their own place and time from the other sensors in the window. */
export function crossValidate({ snapshots, brief, most, predicted, fold }: ValidationOrder): ValidationResult {
  const network = networkOf(snapshots, brief.base.anisotropy);
  const { points } = network;
  const held = (reading: number): boolean => !fold || foldOf(network, reading, fold.ofSensor) === fold.number;
  const sample = sampleOf(points, most).filter(held);
  const prints = Float64Array.from(sample, (reading) => fingerprint(points, reading));
  const targets = sample.filter((_, i) => !includes(predicted, prints[i]));
  const result = { sensors: new Float64Array(0), unpredicted: 0, predicted: prints.sort(), evidence: fold?.evidence };
  if (targets.length === 0) return result;
  if (!fold) return { ...result, ...predict(network, brief.base, targets) };
  // The fold's readings are not in this network at all: they are neither trials nor anybody's neighbours.
  const rest = filtered(points, (reading) => !held(reading));
  const { model, evidence } = tune(new Network(rest, network.buckets, network.anisotropy), brief, fold.evidence);
  return { ...result, ...predict(network, model, targets), evidence };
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

function predict(network: Network, model: Model, targets: number[]): Pick<ValidationResult, "sensors" | "unpredicted"> {
  const { points } = network;
  const others = new Others(network, model);
  const predictor = new Predictor(points, model);
  const sensors = new Map<number, { mark: SensorMark; errors: Errors }>();
  let unpredicted = 0;
  for (const reading of targets) {
    const near = others.near(reading);
    if (near.length === 0) {
      unpredicted++;
      continue;
    }
    const sensor = network.sensors.classOf[reading];
    const entry = sensors.get(sensor) ?? { mark: markOf(points, reading), errors: noErrors() };
    sensors.set(sensor, entry);
    addError(entry.errors, predictor.error(reading, near), predictor.variance);
  }
  const rows = [...sensors.values()].flatMap(({ mark, errors }) => [...mark, ...errors]);
  return { sensors: Float64Array.from(rows), unpredicted };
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
