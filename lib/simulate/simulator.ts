import type { Point } from "../geo/projection.js";
import { SettingError } from "../model/errors.js";
import type { Box } from "../model/grid.js";
import type { Position, Reading } from "../model/reading.js";
import { HOUR } from "../model/units.js";
import { type OptionsOf, parseSettings } from "../settings/declare.js";
import { type SimulatorSettings, simulatorSettings } from "../settings/simulator.js";
import { type Fleet, roadFleet, scatteredFleet } from "./fleet.js";
import { FUKUSHIMA } from "./fukushima.js";
import { generateRoads, ROAD_PATTERNS } from "./generate-roads.js";
import { type Line, RoadNetwork } from "./network.js";
import { createPlume, type Plume } from "./plume.js";
import { normal, type Random, seededRandom } from "./random.js";
import { boundsAround, readRoads } from "./read-roads.js";
import { Stage } from "./stage.js";

const DRIVING_SPEED = 50;
const WALKING_SPEED = 4;

/** Seeded sensors that sample a drifting plume, whose true value is known everywhere. */
export class Simulator {
  /** The region, in the form that an index takes. */
  readonly region: { bounds: Box } | { extent: Box };
  private readonly stage: Stage;
  private readonly plume: Plume;
  private readonly fleet: Fleet;
  private readonly timing: Random;
  private readonly noise: Random;
  /**
   * Time is cut into slots, `sensors` of them to an interval. The sensors take the slots in turn and each reports at
   * a random moment of its own, so readings come in time order without a queue.
   */
  private slot = 0;
  private due: number;

  /** The readings begin just after `start`. Throws a SettingError. */
  constructor(
    readonly settings: SimulatorSettings,
    readonly start: number,
  ) {
    const { bounds, extent, roads, source, seed } = settings;
    if (bounds && extent) throw new SettingError("bounds", "give bounds or extent, not both");
    const ownRoads = roads && !ROAD_PATTERNS.has(roads) ? readRoads(roads, !extent) : undefined;
    const box = extent ?? bounds ?? (ownRoads ? boundsAround(ownRoads) : FUKUSHIMA);
    this.region = extent ? { extent } : { bounds: box };
    this.stage = new Stage(box, !extent);

    const origin = source ? this.stage.toMetres(source) : this.stage.source;
    const { width, height } = this.stage;
    if (Math.hypot(origin[0] - width / 2, origin[1] - height / 2) > 2 * Math.max(width, height)) {
      throw new SettingError("source", `is too far from the region ${box.join()}; its order is lon,lat or x,y`);
    }
    this.plume = createPlume(this.stage, origin, settings.drift, seededRandom(seed, "plume"));
    this.fleet = createFleet(settings, this.stage, ownRoads);
    this.timing = seededRandom(seed, "timing");
    this.noise = seededRandom(seed, "noise");
    this.due = this.momentInSlot();
  }

  /** The time of the next reading. */
  get nextTime(): number {
    return this.due;
  }

  /** The true value, without noise. It depends on neither the start nor what has been read. */
  valueAt(position: Position, time: number): number {
    return this.truth("lon" in position ? [position.lon, position.lat] : [position.x, position.y], time);
  }

  /** The next readings in time order: all up to and including the time `until`, but no more than `most`. */
  read(until: number, most = Infinity): Reading[] {
    const readings: Reading[] = [];
    while (this.due <= until && readings.length < most) {
      readings.push(this.report(this.slot++ % this.settings.sensors, this.due));
      this.due = this.momentInSlot();
    }
    return readings;
  }

  /** Leaves out the readings before a time, and tells how many they were. */
  skipTo(time: number): number {
    const { sensors, interval } = this.settings;
    const skipped = Math.max(0, Math.floor(((time - this.start) * sensors) / interval) - this.slot);
    this.slot += skipped;
    if (skipped > 0) this.due = this.momentInSlot();
    return skipped;
  }

  private momentInSlot(): number {
    const { sensors, interval } = this.settings;
    return this.start + Math.floor(((this.slot + this.timing()) * interval) / sensors) + 1;
  }

  private truth(position: Point, time: number): number {
    const { background, peak } = this.settings;
    const [x, y] = this.stage.toMetres(position);
    return background + (peak - background) * this.plume(x, y, time);
  }

  private report(sensor: number, time: number): Reading {
    const { noise, sensorType } = this.settings;
    const position = this.stage.fromMetres(this.fleet(sensor, time));
    const truth = this.truth(position, time);
    const error = noise.size * (noise.relative ? truth : 1) * normal(this.noise);
    const value = Number((truth + error).toPrecision(7));
    const id = `sim-${sensor + 1}`;
    const reading: Reading = this.stage.geographic
      ? { id, time, lon: position[0], lat: position[1], value }
      : { id, time, x: position[0], y: position[1], value };
    if (sensorType) reading.sensorType = sensorType;
    return reading;
  }
}

function createFleet({ sensors, motion, roads, speed, seed }: SimulatorSettings, stage: Stage, own?: Line[]): Fleet {
  const random = seededRandom(seed, "sensors");
  if (motion === "fixed" && !roads) return scatteredFleet(stage, sensors, random);
  const pattern = ROAD_PATTERNS.get(roads ?? "sparse");
  const lines = pattern
    ? generateRoads(stage, pattern, seededRandom(seed, "roads"))
    : (own ?? []).map((line) => line.map((point) => stage.toMetres(point)));
  const network = new RoadNetwork(lines, (point) => stage.holds(point));
  const kmPerHour = motion === "fixed" ? 0 : (speed ?? (stage.geographic ? DRIVING_SPEED : WALKING_SPEED));
  return roadFleet(network, sensors, (kmPerHour * 1000) / HOUR, random);
}

/** A simulator from settings as a user writes them. Its readings begin just after `start`, in epoch milliseconds. */
export function createSimulator(options: OptionsOf<typeof simulatorSettings> = {}, start = Date.now()): Simulator {
  return new Simulator(parseSettings(simulatorSettings, options), start);
}
