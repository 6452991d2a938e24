// Ordinary kriging as the textbooks have it: semivariances, a Lagrange multiplier, and Gaussian elimination.
const SHAPES = {
  spherical: (h) => (h < 1 ? 1.5 * h - 0.5 * h ** 3 : 1),
  exponential: (h) => 1 - Math.exp(-h),
  gaussian: (h) => 1 - Math.exp(-h * h),
};

/** At `place` ({ x, y, time }), where no reading is. `anisotropy` is in milliseconds per metre. */
export function krige(readings, place, { k, radius = Infinity, anisotropy, variogram: [model, sill, range, nugget] }) {
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, (a.time - b.time) / anisotropy);
  const semivariance = (a, b) => (a === b ? 0 : nugget + sill * SHAPES[model](distance(a, b) / range));
  const near = readings
    .filter(({ x, y }) => Math.hypot(x - place.x, y - place.y) <= radius)
    .sort((a, b) => distance(a, place) - distance(b, place))
    .slice(0, k === "all" ? Infinity : k);
  if (near.length === 0) return { value: NaN, variance: NaN };
  const sides = [...near.map((a) => semivariance(a, place)), 1];
  const rows = [...near.map((a) => [...near.map((b) => semivariance(a, b)), 1]), [...near.map(() => 1), 0]];
  const weights = solve(rows.map((row, i) => [...row, sides[i]]));
  const weighted = (numbers) => numbers.reduce((sum, number, i) => sum + number * weights[i], 0);
  return { value: weighted(near.map(({ value }) => value)), variance: weighted(sides) };
}

function solve(rows) {
  for (const i of rows.keys()) {
    rows.push(...rows.splice(i).sort((a, b) => Math.abs(b[i]) - Math.abs(a[i])));
    const pivot = rows[i].map((number) => number / rows[i][i]);
    rows = rows.map((row, j) => (j === i ? pivot : row.map((number, at) => number - row[i] * pivot[at])));
  }
  return rows.map((row) => row.at(-1));
}
