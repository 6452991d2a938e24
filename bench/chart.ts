export interface BarPair {
  label: string;
  ours: number;
  theirs: number;
  peer: string;
}

const [WIDTH, LEFT, RIGHT, TOP, ROW, BAR] = [720, 130, 150, 40, 40, 15];

/** Our time above the fastest peer's, for each job, as SVG. */
export function barChart(title: string, pairs: BarPair[]): string {
  const scale = (WIDTH - LEFT - RIGHT) / Math.max(...pairs.map(({ theirs, ours }) => Math.max(theirs, ours)));
  const bar = (y: number, ms: number, name: string, fill: string): string =>
    `<rect x="${LEFT}" y="${y}" width="${Math.round(ms * scale)}" height="${BAR}" fill="${fill}"/>` +
    `<text x="${LEFT + Math.round(ms * scale) + 6}" y="${y + 12}">${Math.round(ms)} ${name}</text>`;
  const rows = pairs.map(({ label, ours, theirs, peer }, i) => {
    const y = TOP + i * ROW;
    const name = `<text x="${LEFT - 8}" y="${y + 20}" text-anchor="end">${label}</text>`;
    return name + bar(y, ours, "Spatial Field", "#1f78b4") + bar(y + BAR + 1, theirs, peer, "#b8bec6");
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TOP + pairs.length * ROW}" font-family="sans-serif" font-size="12">`,
    `<rect width="100%" height="100%" fill="#fff"/><text x="${LEFT}" y="24" font-size="14" font-weight="bold">${title}</text>`,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
