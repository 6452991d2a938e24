import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { feature } from "topojson-client";
import { Feed } from "../../dist/lib/simulate/feed.js";
import { createSimulator } from "../../dist/lib/simulate/simulator.js";
import { scratchFolder } from "../support/cli.mjs";

const START = Date.UTC(2025, 0, 1);
const simulate = (options, ms) => createSimulator(options, START).read(START + ms);
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
const near = (actual, expected, slack) => assert.ok(Math.abs(actual - expected) <= slack, `${actual} ≉ ${expected}`);
const line = (...coordinates) => ({ type: "LineString", coordinates });

function tracks(readings) {
  const byId = new Map();
  for (const reading of readings) byId.set(reading.id, [...(byId.get(reading.id) ?? []), reading]);
  return [...byId.values()];
}

describe("simulator", () => {
  it("gives the same readings for a seed however they are taken, and others for another seed", () => {
    const whole = simulate({ sensors: 50 }, 60_000);
    const simulator = createSimulator({ sensors: 50 }, START);
    const pieces = [];
    while (simulator.nextTime <= START + 60_000) pieces.push(...simulator.read(START + 60_000, 7));
    assert.deepEqual(pieces, whole);
    assert.notDeepEqual(simulate({ sensors: 50, seed: 2 }, 60_000)[0], whole[0]);
  });

  it("has each sensor report once an interval, at its own moment, in time order", () => {
    const readings = simulate({ sensors: 100, interval: "5s", sensorType: "pm25" }, 20_000);
    assert.deepEqual(Object.keys(readings[0]), ["id", "time", "lon", "lat", "value", "sensorType"]);
    assert.equal(tracks(readings).length, 100);
    for (const track of tracks(readings)) {
      assert.deepEqual(
        track.map(({ time }) => Math.ceil((time - START) / 5000)),
        [1, 2, 3, 4],
      );
    }
    assert.ok(readings.every(({ time }, i) => i === 0 || time >= readings[i - 1].time));
    assert.ok(new Set(readings.map(({ time }) => time)).size > 390);
  });

  it("manages 250,000 sensors", () => {
    assert.equal(new Set(simulate({ sensors: 250_000 }, 10_000).map(({ id }) => id)).size, 250_000);
  });

  it("keeps every kind of default sensor on Natural Earth's land", () => {
    const world = createRequire(import.meta.url)("world-atlas/land-10m.json");
    const rings = feature(world, world.objects.land).features.flatMap(({ geometry }) => geometry.coordinates.flat());
    const edges = rings
      .flatMap((ring) => ring.slice(1).map((to, i) => [ring[i], to]))
      .filter(([[lon, lat]]) => lon > 140 && lon < 143 && lat > 36 && lat < 39);
    const coastsToTheEast = ({ lon, lat }) =>
      edges.filter(([[x0, y0], [x1, y1]]) => y0 > lat !== y1 > lat && lon < x0 + ((x1 - x0) * (lat - y0)) / (y1 - y0));
    assert.equal(coastsToTheEast({ lon: 141.08, lat: 37.4 }).length, 0, "the sea is told from land");
    for (const options of [{}, { seed: 7 }, { roads: "dense" }, { motion: "fixed" }]) {
      const readings = simulate(options, 20_000);
      assert.deepEqual(
        readings.filter((reading) => coastsToTheEast(reading).length % 2 === 0),
        [],
      );
      assert.ok(readings.every(({ lon, lat }) => lon >= 140.2 && lat >= 37.1 && lat <= 37.75));
    }
  });

  it("covers more ground with dense roads than with sparse ones", () => {
    const squares = (roads) => {
      const readings = simulate({ extent: "0,0,5000,5000", sensors: 20_000, roads }, 10_000);
      return new Set(readings.map(({ x, y }) => [Math.floor(x / 100), Math.floor(y / 100)].join())).size;
    };
    assert.ok(squares("dense") > 2300 && squares("sparse") < 1400, `${squares("dense")}, ${squares("sparse")}`);
  });

  it("leaves fixed sensors in place, by the road if roads are given", () => {
    const options = { extent: "0,0,100,100", motion: "fixed", sensors: 20 };
    const roadside = simulate({ ...options, roads: line([0, 40], [100, 40]) }, 50_000);
    for (const track of [...tracks(simulate(options, 50_000)), ...tracks(roadside)]) {
      assert.equal(new Set(track.map(({ x, y }) => `${x},${y}`)).size, 1);
    }
    assert.ok(roadside.every(({ y }) => y === 40));
  });

  it("drives at the set speed", () => {
    const options = { extent: "0,-1,1e7,1", roads: line([0, 0], [1e7, 0]), speed: 36, sensors: 500 };
    const speeds = tracks(simulate(options, 20_000)).map(([a, b]) => (1000 * Math.abs(b.x - a.x)) / (b.time - a.time));
    near(mean(speeds), 10, 0.3);
    assert.ok(speeds.every((speed) => speed > 6.99 && speed < 13.01));
  });

  it("turns where the user's lines meet, and back at dead ends", () => {
    const geometries = [line([0, 50], [50, 50], [100, 50]), { type: "Point", coordinates: [9, 9] }];
    const side = { type: "MultiLineString", coordinates: [line([50, 50, 3], [50, 100, 3]).coordinates] };
    const features = [{ type: "GeometryCollection", geometries }, side, null].map((geometry) => ({
      type: "Feature",
      geometry,
    }));
    const roads = { type: "FeatureCollection", features };
    const track = simulate({ extent: "0,0,100,100", roads, sensors: 1 }, 3_600_000);
    assert.ok(track.every(({ x, y }) => y === 50 || (x === 50 && y > 50)));
    for (const arm of [({ x }) => x < 25, ({ x }) => x > 75, ({ y }) => y > 75]) assert.ok(track.some(arm));
  });

  it("takes its region from a GeoJSON file, and keeps to a smaller one when given", () => {
    const roads = join(scratchFolder(), "roads.geojson");
    writeFileSync(roads, JSON.stringify(line([-71.2, 42.3], [-71.1, 42.35], [-71, 42.4])));
    createSimulator({ roads }).region.bounds.forEach((side, i) => near(side, [-71.2, 42.3, -71, 42.4][i], 0.001));
    assert.ok(simulate({ roads, bounds: "-71.3,42.2,-71.05,42.5" }, 30_000).every(({ lon }) => lon <= -71.1));
  });

  it("crosses 180°", () => {
    for (const options of [{ bounds: "179,-17,-179,-16" }, { roads: line([179, -17], [-179, -16]) }]) {
      const lons = simulate(options, 10_000).map(({ lon }) => lon);
      assert.ok(lons.every((lon) => Math.abs(lon) >= 179 && Math.abs(lon) <= 180));
      assert.ok(lons.some((lon) => lon < 0) && lons.some((lon) => lon > 0));
    }
  });

  it("reads the true value plus the set noise", () => {
    const errors = (noise, scale) => {
      const truth = createSimulator({ sensors: 1 }, 0);
      return simulate({ noise }, 50_000).map((reading) => {
        const value = truth.valueAt(reading, reading.time);
        return (reading.value - value) / scale(value);
      });
    };
    assert.ok(errors(0, (value) => value).every((error) => Math.abs(error) < 1e-6));
    for (const standard of [errors(0.5, () => 0.5), errors("10%", (value) => value / 10)]) {
      near(mean(standard), 0, 0.04);
      near(mean(standard.map((error) => error ** 2)), 1, 0.06);
    }
  });

  it("has its peak at the source, its background upwind, and a plume that moves inland", () => {
    const simulator = createSimulator({ background: 20, peak: 12 });
    const over = (lon) =>
      Array.from({ length: 200 }, (_, i) => simulator.valueAt({ lon, lat: 37.42 }, START + i * 2e4));
    assert.ok(over(141.03).every((value) => value === 12));
    assert.ok(over(141.3).every((value) => Math.abs(value - 20) < 0.01));
    assert.ok(Math.min(...over(140.6)) < 17 && Math.max(...over(140.6)) > 19.5);
    assert.equal(createSimulator({ extent: "0,0,60,30", source: "10,5" }).valueAt({ x: 10, y: 5 }, START), 20);
  });

  for (const [options, message] of [
    [{ sensors: 0 }, /^sensors: must be a whole number/],
    [{ noise: "%" }, /^noise: /],
    [{ noise: -1 }, /^noise: /],
    [{ bounds: "0,0,1,1", extent: "0,0,1,1" }, /^bounds: .*not both/],
    [{ source: "37.42,141.03" }, /^source: is too far/],
    [{ roads: "spars" }, /^roads: must be sparse, dense or GeoJSON; cannot read "spars"/],
    [{ roads: "." }, /^roads: .*it is a folder/],
    [{ roads: "{oops" }, /^roads: .*is not valid JSON/],
    [{ roads: { type: "Point", coordinates: [0, 0] } }, /^roads: has no LineString/],
    [{ roads: line([0, 0], [1, "x"]) }, /^roads: .*not two numbers/],
    [{ roads: line([500_000, 0], [500_001, 0]) }, /^roads: .*set an extent/],
    [{ roads: line([0, 0], [1, 1]), bounds: "10,10,11,11" }, /^roads: no road lies within/],
  ]) {
    it(`refuses ${JSON.stringify(options)}`, () => assert.throws(() => createSimulator(options), { message }));
  }
});

describe("simulator feed", () => {
  async function drain(options) {
    const feed = new Feed(createSimulator({ sensors: 100, interval: "1s" }, START), options);
    const payloads = [];
    for await (const some of feed) payloads.push(...some);
    return { feed, payloads };
  }

  it("cuts readings into arrays without losing one", async () => {
    const { payloads } = await drain({ batch: 300, until: START + 10_000 });
    assert.deepEqual(
      payloads.map(({ length }) => length),
      [300, 300, 300, 100],
    );
    assert.deepEqual(payloads.flat(), simulate({ sensors: 100, interval: "1s" }, 10_000));
  });

  it("skips to the present after a long stall, and counts what it left out", async () => {
    const times = [1000, 3_600_000, 3_601_000];
    const { feed, payloads } = await drain({ batch: 1, until: START + 3_601_000, now: () => START + times.shift() });
    assert.deepEqual([payloads.length, feed.sent, feed.skipped], [200, 200, 359_900]);
    assert.ok(payloads[100].time > START + 3_600_000);
  });
});
