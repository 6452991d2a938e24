import type { Point } from "../geo/projection.js";
import type { RoadNetwork } from "./network.js";
import type { Random } from "./random.js";
import type { Stage } from "./stage.js";

/**
 * Moves a sensor on to its next report and tells where it is. Each sensor is placed at its first report, so that a
 * large fleet starts at once.
 */
export type Fleet = (sensor: number, time: number) => Point;

/** After this many segments a car waits for its next report. It bounds the work per reading. */
const MAX_SEGMENTS = 500;

/** Sensors that stand anywhere on land. */
export function scatteredFleet(stage: Stage, sensors: number, random: Random): Fleet {
  const [x, y] = [new Float64Array(sensors).fill(NaN), new Float64Array(sensors)];
  return (sensor) => {
    if (Number.isNaN(x[sensor])) [x[sensor], y[sensor]] = stage.onLand(random(), random());
    return [x[sensor], y[sensor]];
  };
}

/** Sensors that turn at random on roads, each within 30% of a speed in metres per millisecond, which may be 0. */
export function roadFleet(roads: RoadNetwork, sensors: number, speed: number, random: Random): Fleet {
  const lanes = new Int32Array(sensors).fill(-1);
  const [along, speeds, seen] = [0, 1, 2].map(() => new Float64Array(sensors));
  return (sensor, time) => {
    let lane = lanes[sensor];
    let distance: number;
    if (lane < 0) {
      lane = roads.anyLane(random);
      distance = random() * roads.lengthOf(lane);
      speeds[sensor] = speed * (0.7 + 0.6 * random());
    } else {
      distance = along[sensor] + speeds[sensor] * (time - seen[sensor]);
      for (let passed = 0; distance > roads.lengthOf(lane) && passed < MAX_SEGMENTS; passed++) {
        distance -= roads.lengthOf(lane);
        lane = roads.laneAfter(lane, random);
      }
    }
    lanes[sensor] = lane;
    along[sensor] = Math.min(distance, roads.lengthOf(lane));
    seen[sensor] = time;
    return roads.pointOn(lane, along[sensor]);
  };
}
