/** What docs/results.md says a frame is, written as plainly as possible, for comparing the engine with. */
export function bruteForce(readings, grid, options) {
  const usable = usableReadings(readings, grid, options);
  const cells = { value: [], distance: [], age: [] };
  for (let row = 0; row < grid.rows; row++) {
    for (let column = 0; column < grid.columns; column++) {
      const at = [grid.west + (column + 0.5) * grid.cell, grid.north - (row + 0.5) * grid.cell];
      const estimate = estimateAt(usable, ...at, options);
      for (const band of Object.keys(cells)) cells[band].push(estimate[band]);
    }
  }
  return cells;
}

export function usableReadings(readings, grid, { start, end, centre, repeats }) {
  const margin = Math.max(grid.columns, grid.rows) * grid.cell;
  const near = ({ x, y }) =>
    x >= grid.west - margin &&
    x <= grid.west + grid.columns * grid.cell + margin &&
    y <= grid.north + margin &&
    y >= grid.north - grid.rows * grid.cell - margin;
  const cellOf = ({ x, y }) => [Math.floor((x - grid.west) / grid.cell), Math.floor((grid.north - y) / grid.cell)];
  const keyOf = (r) =>
    String(
      repeats === "all" ? [r.id, r.x, r.y, r.time, r.value] : r.id === undefined ? [r.x, r.y] : [r.id, ...cellOf(r)],
    );
  const bestLast = readings
    .filter((r) => r.time > start && r.time <= end && near(r))
    .sort((a, b) => Math.abs(b.time - centre) - Math.abs(a.time - centre) || byContent(b, a));
  return [...new Map(bestLast.map((reading) => [keyOf(reading), reading])).values()];
}

/** `anisotropy` is in milliseconds per metre. */
export function estimateAt(readings, x, y, { centre, anisotropy, k = 12, power = 2, radius = Infinity }) {
  const square = (number) => number * number;
  const nearest = readings
    .map((r) => ({ ...r, ground: square(r.x - x) + square(r.y - y) }))
    .filter(({ ground }) => ground <= radius * radius)
    .map((r) => Object.assign(r, { squared: r.ground + square((r.time - centre) / anisotropy) }))
    .sort((a, b) => a.squared - b.squared || byContent(a, b))
    .slice(0, k === "all" ? Infinity : k);
  if (nearest.length === 0) return { value: NaN, distance: NaN, age: NaN };
  const exact = nearest[0].squared === 0;
  const weights = nearest.map(({ squared }) => (exact ? Number(squared === 0) : squared ** (-power / 2)));
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  return {
    value: sum(nearest.map(({ value }, i) => value * weights[i])) / sum(weights),
    distance: Math.sqrt(nearest[0].ground),
    age: (centre - nearest[0].time) / 1000,
  };
}

const byContent = (a, b) => b.time - a.time || a.x - b.x || a.y - b.y || a.value - b.value;
