import { mix } from "../index/hashing.js";
import type { Neighbours } from "../index/neighbours.js";
import { grown } from "../index/rows.js";
import { Covariance } from "./covariance.js";
import { KrigingSystem } from "./kriging-system.js";
import type { Interpolation, Method } from "./method.js";

/** Enough for the sets of the cells nearby, and few enough for the processor's cache. */
const CACHED_SYSTEMS = 128;

/** Local ordinary kriging in the space-time metric. Places that have the same neighbours share one factorisation. */
export class OrdinaryKriging implements Method {
  private readonly covariance: Covariance;
  private readonly anisotropy: number;
  private readonly scratch: Float64Array;
  /** By a hash of their members. */
  private readonly systems = new Array<KrigingSystem | undefined>(CACHED_SYSTEMS).fill(undefined);
  private latest?: KrigingSystem;
  /** The points that bear the current stamp are the neighbours. */
  private stamps = new Int32Array(0);
  private stamp = 0;

  constructor({ variogram, anisotropy, k }: Interpolation) {
    if (!variogram) throw new Error("kriging was given no variogram");
    this.covariance = new Covariance(variogram);
    this.anisotropy = anisotropy;
    this.scratch = new Float64Array(k);
  }

  /** The kriging variance of the last estimate. */
  get variance(): number {
    return (this.latest?.variance ?? NaN) * this.covariance.variance;
  }

  /** To be called when the points may have been numbered anew. */
  forget(): void {
    for (const system of this.systems) if (system) system.count = 0;
    this.stamps.fill((this.stamp = 0));
  }

  estimate(neighbours: Neighbours): number {
    this.latest = this.systemOf(neighbours);
    return this.latest.estimate(neighbours.points, neighbours.x, neighbours.y, this.scratch);
  }

  private systemOf(neighbours: Neighbours): KrigingSystem {
    const { count, points } = neighbours;
    if (this.stamps.length < points.sensors.length) this.stamps = grown(this.stamps, points.sensors.length);
    const { stamps, systems } = this;
    const stamp = (this.stamp += 2);
    let hash = 0;
    for (let place = 0; place < count; place++) {
      const point = neighbours.pointAt(place);
      stamps[point >> 2] = stamp;
      hash = (hash + point) | 0;
    }
    const slot = (mix(0, hash) >>> 16) % CACHED_SYSTEMS;
    const system = (systems[slot] ??= new KrigingSystem(this.covariance, this.anisotropy, this.scratch.length));
    let same = 0;
    if (system.count === count) while (same < count && stamps[system.members[same] >> 2] === stamp) same++;
    if (same < count) {
      this.order(neighbours, system.members);
      system.build(points, count);
    }
    return system;
  }

  /** Sorts the neighbours by content, so that no bit depends on how they were found. Most were in the last set. */
  private order(neighbours: Neighbours, members: Int32Array): void {
    const { count, points } = neighbours;
    const { stamps, stamp, latest } = this;
    let sorted = 0;
    for (let i = 0; latest && i < latest.count; i++) {
      const point = latest.members[i];
      if (stamps[point >> 2] !== stamp) continue;
      stamps[point >> 2] = stamp + 1;
      members[sorted++] = point;
    }
    for (let place = 0; sorted < count; place++) {
      const point = neighbours.pointAt(place);
      if (stamps[point >> 2] !== stamp) continue;
      let at = sorted++;
      for (; at > 0 && points.compare(members[at - 1], point) > 0; at--) members[at] = members[at - 1];
      members[at] = point;
    }
  }
}
