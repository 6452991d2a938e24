/** Gives numbers spread evenly over [0, 1). */
export type Random = () => number;

/** Each part of a simulation draws from its own stream, so that more sensors do not change the roads or the plume. */
const STREAMS = ["plume", "roads", "sensors", "timing", "noise"] as const;

/** MurmurHash3's finaliser. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

export function seededRandom(seed: number, stream: (typeof STREAMS)[number]): Random {
  const key = scramble(scramble(seed) + STREAMS.indexOf(stream) + 1);
  let counter = 0;
  return () => (scramble(scramble(counter++) ^ key) >>> 0) / 2 ** 32;
}

/** A draw from the standard normal distribution, by Box and Muller's method. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
