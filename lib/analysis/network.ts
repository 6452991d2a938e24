import { type Buckets, squareColumn, squareRow } from "../index/buckets.js";
import { mix } from "../index/hashing.js";
import { Point, type Points } from "../index/points.js";
import { ANONYMOUS } from "../index/rows.js";
import type { Snapshot } from "../index/snapshot.js";
import { BOX, BoxTree } from "./box-tree.js";
import { hashOfPlace, type Members, membersOf, type Partition, partition, readingsOf } from "./readings.js";

/** A lone sensor's track is left out in this many stretches. */
const STRETCHES = 10;

/** A window's readings, arranged for predicting each from the other sensors. */
export class Network {
  /** Without ids, one exact position is one sensor. */
  readonly sensors: Partition;
  /** Whether the units are stretches of one track. */
  readonly lone: boolean;
  /** For each reading, what is left out with it: its sensor, or its stretch of a lone sensor's track. */
  readonly units: Int32Array;
  /** A site is a sensor's stay in one square, within which its readings are repeats. */
  readonly sites: Members;
  private readonly siteOf: Int32Array;
  private boxTree?: BoxTree;

  constructor(
    readonly points: Points,
    readonly buckets: Buckets,
    readonly anisotropy: number,
  ) {
    this.sensors = sensorsOf(points);
    const sites = this.sitesOf(this.sensors.classOf);
    this.lone = this.sensors.count === 1 && travels(points, buckets.square);
    this.siteOf = sites.classOf;
    this.sites = membersOf(sites, points);
    this.units = this.lone ? this.stretches(sites.count) : this.sensors.classOf;
  }

  /** Its items are the sites, and their owners the units. */
  get tree(): BoxTree {
    return (this.boxTree ??= this.plant());
  }

  /** The place in `sites.members` of a site's first reading that is not after a time, or else the site's end. */
  seek(site: number, time: number): number {
    const { members, starts } = this.sites;
    let low = starts[site];
    for (let high = starts[site + 1]; low < high;) {
      const middle = (low + high) >> 1;
      if (this.points.times[members[middle]] > time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The first reading at a reading's site that is after a time, or else the reading itself. */
  nextBeside(reading: number, time: number): number {
    const site = this.siteOf[reading];
    const at = this.seek(site, time);
    return at > this.sites.starts[site] ? this.sites.members[at - 1] : reading;
  }

  hashOfSquare(reading: number): number {
    return mix(mix(mix(0, this.column(reading)), this.row(reading)), 0);
  }

  private column(reading: number): number {
    return squareColumn(this.buckets, this.points.numbers[(reading << 2) + Point.X]);
  }

  private row(reading: number): number {
    return squareRow(this.buckets, this.points.numbers[(reading << 2) + Point.Y]);
  }

  private sitesOf(sensorOf: Int32Array): Partition {
    return partition(
      sensorOf.length,
      (reading) => mix(this.hashOfSquare(reading), sensorOf[reading]),
      (a, b) => sensorOf[a] === sensorOf[b] && this.column(a) === this.column(b) && this.row(a) === this.row(b),
    );
  }

  /** Cuts a track into runs of equally many sites, by when it was last there. A second pass goes with the first. */
  private stretches(sites: number): Int32Array {
    const { members, starts } = this.sites;
    const stretchOf = new Int32Array(sites);
    [...stretchOf.keys()]
      .sort((a, b) => this.points.compare(members[starts[a]] << 2, members[starts[b]] << 2))
      .forEach((site, rank) => (stretchOf[site] = (rank * STRETCHES) / sites));
    return this.siteOf.map((site) => stretchOf[site]);
  }

  private plant(): BoxTree {
    const { numbers, times } = this.points;
    const { members, starts } = this.sites;
    const owners = starts.subarray(0, -1).map((start) => this.units[members[start]]);
    const boxes = new Float64Array(owners.length * BOX);
    for (let at = 0; at < boxes.length; at++) boxes[at] = at & 1 ? -Infinity : Infinity;
    const include = (at: number, number: number): void => {
      if (number < boxes[at]) boxes[at] = number;
      if (number > boxes[at + 1]) boxes[at + 1] = number;
    };
    this.siteOf.forEach((site, reading) => {
      include(site * BOX, numbers[(reading << 2) + Point.X]);
      include(site * BOX + 2, numbers[(reading << 2) + Point.Y]);
      include(site * BOX + 4, times[reading]);
    });
    return new BoxTree(boxes, owners, this.anisotropy);
  }
}

/** A sensor as a thread knows it: its code, and a place for one that has no id. */
export type SensorMark = [sensor: number, x: number, y: number];

export function markOf({ numbers, sensors }: Points, reading: number): SensorMark {
  return [sensors[reading], numbers[(reading << 2) + Point.X], numbers[(reading << 2) + Point.Y]];
}

export function networkOf(snapshots: readonly Snapshot[], anisotropy: number): Network {
  return new Network(readingsOf(snapshots), snapshots[0].buckets, anisotropy);
}

/** Whether readings lie farther apart than a square's side, which a sensor that stands still does not wander. */
function travels({ numbers, end }: Points, square: number): boolean {
  return [Point.X, Point.Y].some((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (let at = axis; at < end; at += Point.Count)
      [least, most] = [Math.min(least, numbers[at]), Math.max(most, numbers[at])];
    return most - least > square;
  });
}

function sensorsOf(points: Points): Partition {
  const { numbers, sensors } = points;
  const together = (a: number, b: number): boolean =>
    numbers[a + Point.X] === numbers[b + Point.X] && numbers[a + Point.Y] === numbers[b + Point.Y];
  return partition(
    points.end >> 2,
    (reading) => (sensors[reading] === ANONYMOUS ? hashOfPlace(points, reading) : mix(0, sensors[reading])),
    (a, b) => sensors[a] === sensors[b] && (sensors[a] !== ANONYMOUS || together(a << 2, b << 2)),
  );
}
