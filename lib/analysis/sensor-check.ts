import { Point } from "../index/points.js";
import { markOf, type Network, type SensorMark } from "./network.js";
import { type Neighbourhood, Others } from "./others.js";
import { membersOf, quantile } from "./readings.js";

/** A sensor that its neighbours contradict. */
export interface Finding {
  mark: SensorMark;
  reason: "spike" | "stuck";
  /** The reading that shows it, and the median of its neighbours. */
  time: number;
  value: number;
  expected: number;
}

const NEIGHBOURS = 8;
const LEAST_NEIGHBOURS = 4;
/** Among so many are sought the sensors that count one as their neighbour, though it has nearer ones. */
const WIDER_CIRCLE = 64;
/** About how many of a window's readings are looked at, besides each sensor's highest, lowest and newest. */
const BUDGET = 20_000;
const MAX_FINDINGS = 1000;

/** A spike departs from its neighbours' median by this many spreads. */
const SPIKE_SPREADS = 8;
/** One neighbour shares a rise with this much of it. So do two that have clearly risen, with less. */
const SHARED_BY_ONE = 1 / 2;
const SHARED_BY_TWO = 1 / 10;
const CLEAR_SPREADS = 3;
/** Sensors that report within this share of their interval of each other report together. */
const TOGETHER = 0.1;

/** A stuck sensor has repeated one value at least this often, while its neighbours kept changing. */
const STUCK_READINGS = 6;
const STUCK_SPREADS = 1;

/** A reading beside the other sensors' readings nearest to it. */
interface Comparison {
  reading: number;
  value: number;
  others: number[];
  expected: number;
}

/** Checks each sensor against its neighbours. Of very many suspects, the first MAX_FINDINGS are returned. */
export function checkSensors(
  network: Network,
  { radius, anisotropy }: Pick<Neighbourhood, "radius" | "anisotropy">,
): Finding[] {
  if (network.sensors.count <= LEAST_NEIGHBOURS) return [];
  const nearest = (k: number): Others => new Others(network, { k, radius, anisotropy, repeats: "nearest" });
  return new SensorCheck(network, nearest(NEIGHBOURS), nearest(WIDER_CIRCLE)).run();
}

class SensorCheck {
  /** How far a reading usually is from its neighbours' median, as a standard deviation that outliers do not move. */
  private spread = NaN;

  constructor(
    private readonly network: Network,
    private readonly others: Others,
    private readonly wider: Others,
  ) {}

  run(): Finding[] {
    const { points, sensors } = this.network;
    const { members, starts } = membersOf(sensors, points);
    const histories = Array.from({ length: sensors.count }, (_, i) => members.subarray(starts[i], starts[i + 1]));
    histories.sort((a, b) => points.compare(a[0] << 2, b[0] << 2));
    const samples = histories.map((history) => this.compare(evenly(history, Math.ceil(BUDGET / sensors.count))));
    this.spread = spreadOf(samples);

    const findings: Finding[] = [];
    for (let i = 0; i < histories.length && findings.length < MAX_FINDINGS; i++) {
      const stuck = this.stuck(histories[i]);
      const shown = stuck ?? this.spike(histories[i], samples[i]);
      if (!shown) continue;
      const { reading, value, expected } = shown;
      const reason = stuck ? "stuck" : "spike";
      findings.push({ mark: markOf(points, reading), reason, time: points.times[reading], value, expected });
    }
    return findings;
  }

  /** A history is one sensor's readings, newest first. */
  private stuck(history: Int32Array): Comparison | undefined {
    const value = this.valueOf(history[0]);
    const changed = history.findIndex((reading) => this.valueOf(reading) !== value);
    const run = changed < 0 ? history : history.subarray(0, changed);
    if (run.length < STUCK_READINGS) return undefined;
    const comparisons = this.compare(evenly(run, 2 * STUCK_READINGS));
    const expected = comparisons.map((comparison) => comparison.expected);
    // A coarse sensor in a calm field repeats itself too, but then so do its neighbours.
    const restless = new Set(expected).size >= Math.max(STUCK_READINGS - 1, expected.length / 2);
    const moved = Math.max(...expected) - Math.min(...expected) > STUCK_SPREADS * this.spread;
    return restless && moved ? comparisons[0] : undefined;
  }

  private spike(history: Int32Array, sample: Comparison[]): Comparison | undefined {
    const extreme = (sign: number): number =>
      history.reduce((best, reading) => (sign * this.valueOf(reading) > sign * this.valueOf(best) ? reading : best));
    const extremes = [extreme(1), extreme(-1)].filter((reading) => !sample.some((seen) => seen.reading === reading));
    return [...sample, ...this.compare(extremes)].find(
      (comparison) => this.standsAlone(comparison) && !this.isTooSoon(comparison, history),
    );
  }

  private standsAlone({ reading, value, others, expected }: Comparison): boolean {
    const sign = Math.sign(value - expected);
    const rise = sign * (value - expected);
    if (!(rise > SPIKE_SPREADS * this.spread)) return false;
    const values = others.map((other) => sign * this.valueOf(other));
    const base = quantile(values, 0.25);
    if (rise <= SPIKE_SPREADS * (quantile(values, 0.5) - base)) return false;
    // A neighbour that reports later may be the first to confirm it.
    const time = this.network.points.times[reading];
    const riseOf = (other: number): number =>
      Math.max(sign * this.valueOf(other), sign * this.valueOf(this.network.nextBeside(other, time))) - base;
    const [most, second] = others.map(riseOf).sort((a, b) => b - a);
    const own = sign * value - base;
    if (most >= SHARED_BY_ONE * own || second >= Math.max(SHARED_BY_TWO * own, CLEAR_SPREADS * this.spread))
      return false;
    return !this.wider
      .near(reading)
      .some((point) => riseOf(point >> 2) >= SHARED_BY_ONE * own && this.hasNeighbour(point >> 2, reading));
  }

  private hasNeighbour(reading: number, neighbour: number): boolean {
    const { units } = this.network;
    return this.others.near(reading).some((point) => units[point >> 2] === units[neighbour]);
  }

  /** Someone is always first to report a rise. A sensor's newest reading waits until its neighbours have had a turn. */
  private isTooSoon({ reading, others }: Comparison, history: Int32Array): boolean {
    if (reading !== history[0] || history.length < 2) return false;
    const { times } = this.network.points;
    const since = times[reading] - TOGETHER * (times[reading] - times[history[1]]);
    return others.some((other) => times[this.network.nextBeside(other, since)] < since);
  }

  /** Leaves out readings that have too few neighbours to be judged. */
  private compare(readings: number[]): Comparison[] {
    return readings.flatMap((reading) => {
      const others = this.others.near(reading).map((point) => point >> 2);
      if (others.length < LEAST_NEIGHBOURS) return [];
      const values = others.map((other) => this.valueOf(other));
      return { reading, value: this.valueOf(reading), others, expected: quantile(values, 0.5) };
    });
  }

  private valueOf(reading: number): number {
    return this.network.points.numbers[(reading << 2) + Point.Value];
  }
}

/** At most `most`, evenly spaced from the first. */
function evenly(readings: Int32Array, most: number): number[] {
  const length = Math.min(most, readings.length);
  return Array.from({ length }, (_, i) => readings[Math.floor((i * readings.length) / length)]);
}

/** `samples` are by sensor. */
function spreadOf(samples: Comparison[][]): number {
  const comparisons = samples.flat();
  const departures = comparisons.map(({ value, expected }) => Math.abs(value - expected));
  const sizes = comparisons.map(({ expected }) => Math.abs(expected));
  // Half of a normal variable's departures are within 0.6745 standard deviations. Coarse sensors mostly agree exactly.
  return quantile(departures, 0.5) / 0.6745 || resolutionOf(samples) / 2 || quantile(sizes, 0.5) / 100;
}

/** The least step between values that several sensors have read; 0 if they have only one. */
function resolutionOf(samples: Comparison[][]): number {
  const readers = new Map<number, number>();
  for (const sample of samples)
    for (const value of new Set(sample.map(({ value }) => value))) readers.set(value, (readers.get(value) ?? 0) + 1);
  const common = [...readers].flatMap(([value, count]) => (count >= LEAST_NEIGHBOURS ? value : []));
  const steps = common.sort((a, b) => a - b).map((value, i) => value - common[i - 1]);
  return quantile(steps.slice(1), 0) || 0;
}
