// Simulated windows of readings, as rows of x, y, tick and value, in time order. Lengths are in cells.
import { seededRandom } from "../lib/simulate/random.js";
import { WINDOW_TICKS } from "./slide.js";

type Place = [x: number, y: number];
type Layout = (random: () => number, size: number) => () => Place;

/** Places along random walks, each of which turns by up to `turn` radians a step and ends at the region's edge. */
function roads(count: number, steps: number, stepsAcross: number, turn: number, landShare: number): Layout {
  return (random, size) => {
    const length = size / stepsAcross;
    const segments: [Place, Place][] = [];
    for (let road = 0; road < count; road++) {
      let from: Place = [random() * size * landShare, random() * size];
      let heading = random() * 2 * Math.PI;
      for (let step = 0; step < steps; step++) {
        heading += (2 * random() - 1) * turn;
        const to: Place = [from[0] + length * Math.cos(heading), from[1] + length * Math.sin(heading)];
        if (!to.every((at) => at >= 0 && at < size)) break;
        segments.push([from, to]);
        from = to;
      }
    }
    return () => {
      const [[from, to], along] = [segments[Math.floor(random() * segments.length)], random()];
      return [from[0] + along * (to[0] - from[0]), from[1] + along * (to[1] - from[1])];
    };
  };
}

export const STATIONS = 500;

export const layouts = {
  uniform: (random, size) => () => [random() * size, random() * size],
  /** A dense street network over the whole region. */
  city: roads(900, 12, 64, 0.15, 1),
  /** A few roads in the west; the rest is sea. */
  roads: roads(28, 40, 100, 0.35, 0.6),
  stations(random, size) {
    const sites = Array.from({ length: STATIONS }, (): Place => [random() * size, random() * size]);
    return () => sites[Math.floor(random() * STATIONS)];
  },
} satisfies Record<string, Layout>;

export type LayoutName = keyof typeof layouts;
export const LAYOUT_NAMES = Object.keys(layouts) as LayoutName[];
export const READINGS = 262_144;

/** Every run has new data, so that nothing can be tuned to it. SEED repeats a run. */
export const SEED = Number(process.env.SEED ?? Date.now() % 1e6);

export function workload(layout: LayoutName, count = READINGS, size = 512): Float64Array {
  const random = seededRandom(SEED, "sensors");
  const place = layouts[layout](random, size);
  const rows = new Float64Array(4 * count);
  for (let i = 0; i < count; i++) {
    const [x, y] = place();
    const tick = ((i + random()) / count) * WINDOW_TICKS;
    const [dx, dy] = [x / size - 0.55 + tick * 0.004, y / size - 0.5 - tick * 0.003];
    const plume = 0.1 + 40 * Math.exp(-((dx + dy) ** 2 / 0.008 + (dx - dy) ** 2 / 0.08));
    rows.set([x, y, tick, plume * (0.9 + 0.2 * random())], 4 * i);
  }
  return rows;
}
