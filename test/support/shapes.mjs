export const box = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

export const polygon = (...rings) => ({ type: "Polygon", coordinates: rings });

/** A collection of features from geometries by name. */
export const named = (geometries) => ({
  type: "FeatureCollection",
  features: Object.entries(geometries).map(([name, geometry]) => ({ type: "Feature", properties: { name }, geometry })),
});

/** A ring around a point, between two radii, that runs either way. */
export function star([x, y], least, most, random, corners = 11) {
  const turn = (random() < 0.5 ? 2 : -2) * Math.PI;
  const ring = Array.from({ length: corners }, (_, i) => {
    const radius = least + random() * (most - least);
    return [x + radius * Math.cos((turn * i) / corners), y + radius * Math.sin((turn * i) / corners)];
  });
  return [...ring, ring[0]];
}

/** By the angle that each ring sweeps around the point, which shares nothing with the product's way. */
export function within(polygons, x, y) {
  const around = (ring) => {
    const swept = ring.slice(1).reduce((sum, [bx, by], i) => {
      const [ax, ay] = [ring[i][0] - x, ring[i][1] - y];
      return sum + Math.atan2(ax * (by - y) - ay * (bx - x), ax * (bx - x) + ay * (by - y));
    }, 0);
    return Math.abs(swept) > Math.PI;
  };
  return polygons.some(([outer, ...holes]) => around(outer) && !holes.some(around));
}
