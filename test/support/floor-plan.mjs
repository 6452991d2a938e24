const ROOMS = [
  ["Reception", 0, 0, 140, 120],
  ["Meeting", 140, 0, 150, 120],
  ["Kitchen", 290, 0, 130, 120],
  ["Servers", 420, 0, 180, 120],
  ["Office", 0, 170, 370, 130],
  ["Workshop", 370, 170, 230, 130],
];

const room = ([name, x, y, width, height]) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="#445" stroke-width="3"/>` +
  `<text x="${x + 10}" y="${y + 22}" font-family="sans-serif" font-size="14" fill="#667">${name}</text>`;

/** A made-up floor of 60 m by 30 m, at 10 pixels a metre. */
export const FLOOR_PLAN = `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="300"><rect width="600" height="300" fill="#fff" stroke="#445" stroke-width="6"/>${ROOMS.map(room).join("")}</svg>`;

export const FLOOR_PLAN_URL = `data:image/svg+xml;base64,${Buffer.from(FLOOR_PLAN).toString("base64")}`;
