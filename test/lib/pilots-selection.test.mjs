import assert from "node:assert/strict";
import fc from "fast-check";
import { replay } from "../../dist/lib/pilots/clocks.js";
import { applicationOf, DOUBLE, feed, run, streamOf } from "../support/pilots.mjs";

const using = (methods, rate = "1 sec") =>
  `program p; inputs v (x, y, z, t) using ${methods}; outputs v at every ${rate}; end`;
const valueOf = (methods, lines, { at = 100, position = "0,0,0", ...more } = {}) =>
  run(using(methods), [`#v\n${lines.join("\n")}`], { from: at, to: at, position, ...more })[0].v;
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);

/** Selection as the paper words it, on a list. */
function bruteForce(samples, methods, here) {
  const distance = ({ ranges }, axes) =>
    Math.sqrt(axes.reduce((sum, a) => sum + Math.max(ranges[a][0] - here[a], 0, here[a] - ranges[a][1]) ** 2, 0));
  for (const { axes, count } of methods) {
    const sorted = samples.map((sample) => distance(sample, axes)).sort((a, b) => a - b);
    samples = samples.filter((sample) => distance(sample, axes) <= (sorted[count - 1] ?? Infinity));
  }
  const unused = [0, 1, 2, 3].filter((axis) => !methods.some(({ axes }) => axes.includes(axis)));
  const { axes, count } = methods.findLast((method) => method.count > 1) ?? { axes: unused, count: Infinity };
  const points = samples.map((sample) => [distance(sample, axes), sample.value]).sort(([a], [b]) => a - b);
  const meanAt = (d) => points.filter(([other]) => other === d).reduce((sum, [, v], _, all) => sum + v / all.length, 0);
  const distances = points.slice(0, count).map(([d]) => d);
  if (distances[0] === 0 || distances.length === 1) return meanAt(distances[0]);
  const total = distances.reduce((sum, d) => sum + d);
  return distances.reduce((sum, d) => sum + (1 - d / total) * meanAt(d), 0) / (distances.length - 1);
}

describe("PILOTS data selection", () => {
  it("finds distance 0 inside an interval or a region", () => {
    assert.equal(valueOf("closest(t)", [":0-1000:1", ":101:2"]), 1);
    assert.equal(valueOf("euclidean(x, y)", ["-50,-50-90,90:100:1", "1,1:100:2"]), 1);
    assert.equal(valueOf("closest(x)", ["-9--2:100:1", "3~4:100:2"]), 1);
  });

  it("weighs as equation 1 does, scaled to sum to 1", () => {
    assert.equal(valueOf("interpolate(x, 2)", ["-1:100:10", "3:100:30", "9:100:1000"]), 15);
    near(valueOf("interpolate(x, 3)", ["1:100:10", "2:100:10", "4:100:10"]), 10);
    near(valueOf("interpolate(x, 3)", ["1:100:14", "2:100:28", "4:100:0"]), 16);
    assert.equal(valueOf("interpolate(x, 3)", ["0:100:7", "2:100:28", "4:100:0"]), 7);
    assert.equal(valueOf("interpolate(x, 3)", ["5:100:7"]), 7);
  });

  it("applies methods in order", () => {
    const lines = ["1,0:90:1", "5,0:100:2"];
    assert.equal(valueOf("euclidean(x, y), closest(t)", lines), 1);
    assert.equal(valueOf("closest(t), euclidean(x, y)", lines), 2);
  });

  it("interpolates what remains", () => {
    assert.equal(valueOf("closest(t)", [":99:10", ":101:20"]), 15);
    assert.equal(valueOf("closest(t)", ["-1,0:100:10", "3,0:100:30", "0,0:90:1000"]), 15);
    assert.equal(valueOf("closest(x)", ["0.1:100:10", "0.3:100:20"], { position: "0.2" }), 15);
  });

  it("measures degrees in metres, across the antimeridian too", () => {
    const at = (position, coordinates) => ({ position, coordinates });
    assert.equal(valueOf("euclidean(x, y)", ["10.015,60:100:1", "10,60.01:100:2"], at("10,60", "lonlat")), 1);
    assert.equal(valueOf("euclidean(x, y)", ["60,10.015:100:1", "60.01,10:100:2"], at("60,10", "latlon")), 1);
    assert.equal(valueOf("euclidean(x, y)", ["-179.9,0:100:1", "179,0:100:2"], at("179.9,0", "lonlat")), 1);
  });

  it("needs the position only for samples that have a place", () => {
    const text = using("euclidean(x, y), closest(t)");
    assert.deepEqual(run(text, ["#v\n:0:5"]), [{ time: 0, v: 5 }]);
    assert.deepEqual(run(text, ["#v\n1,1:0:5"]), [{ time: 0, held: "the current position is not known" }]);
  });

  it("moves with the streams x, y and z", () => {
    const rows = run(using("closest(z)"), ["#v\n0,0,0:0-2:1\n0,0,900:0-2:2", "#x,y,z\n:0:0,0,10\n:1:,,800"]);
    assert.deepEqual(
      rows.map(({ v }) => v),
      [1, 2, 2],
    );
  });

  it("lets old data expire, and takes forecasts however far ahead", () => {
    assert.equal(valueOf("closest(t)", [":100:1"], { at: 3700 }), 1);
    assert.equal(valueOf("closest(t)", [":100:1"], { at: 3701 }), undefined);
    assert.equal(valueOf("closest(t)", [":100:1"], { at: 111, keep: "10s" }), undefined);
    assert.equal(valueOf("closest(x)", ["0:100:1", "9:4000:2"], { at: 4000 }), 2);
    assert.equal(valueOf("closest(t)", [":99999999:1"]), 1);
  });

  it("bridges a gap in recorded data that is longer than keep", () => {
    const rows = run(using("interpolate(t, 2)", "1 hour"), ["#v\n:0:0\n:86400:24"], { keep: "1h" });
    assert.equal(rows.length, 25);
    rows.forEach(({ v }, hour) => near(v, hour));
  });

  it("stores a bounded number of samples in a long run, though forecasts lie among them", () => {
    const application = applicationOf(using("closest(t)"), { keep: "1min" });
    let most = 0;
    for (let time = 0; time < 20_000; time++) {
      feed(application, `#v\n:${time}:${time}${time % 500 === 0 ? `\n:${1e6 + time}:0` : ""}`);
      application.start(time * 1000);
      assert.deepEqual(application.tick().outputs, [time]);
      most = Math.max(most, application.inputs.streams[0].size);
    }
    assert.ok(most < 1000, `${most} samples`);
  });

  it("lets the oldest go at its capacity, with a warning, but refuses to drop what is still to come", () => {
    const warnings = [];
    const options = { now: () => 1e6, warn: (text) => warnings.push(text) };
    const application = applicationOf(using("closest(t)"), { capacity: 100 }, options);
    const rows = (from) => Array.from({ length: 300 }, (_, i) => [from + i, i]);
    feed(application, streamOf("v", rows(0)));
    application.start(1e6);
    assert.deepEqual(application.tick().outputs, [299]);
    assert.match(warnings[0], /v has 100 samples/);
    assert.throws(() => feed(application, streamOf("v", rows(5000))), /capacity: v has 100 samples waiting/);
  });

  it("refuses a replay that one wrong time would make endless", () => {
    const application = applicationOf(DOUBLE);
    feed(application, "#a,b\n:0:1,2\n:1714564800:1,2");
    assert.throws(() => [...replay(application, true)], /from 1970.* to 2024.*is one of its times wrong/);
  });

  it("agrees with brute force as samples come and expire", () => {
    const range = fc.tuple(fc.integer({ min: -6, max: 6 }), fc.constantFrom(0, 0, 0, 1, 5)).map(([a, w]) => [a, a + w]);
    const sample = fc.record({ place: fc.tuple(range, range, range), age: fc.nat(8), value: fc.nat(100) });
    const method = fc.record({ axes: fc.subarray([0, 1, 2, 3], { minLength: 1 }), count: fc.constantFrom(1, 1, 2, 4) });
    const step = fc.record({
      samples: fc.array(sample, { minLength: 1, maxLength: 60, size: "max" }),
      position: fc.tuple(range, range, range).map((ranges) => ranges.map(([low]) => low / 2)),
    });
    const steps = fc.array(step, { minLength: 10, maxLength: 30 });
    const property = fc.property(fc.array(method, { minLength: 1, maxLength: 3 }), steps, (methods, steps) => {
      const spelled = methods.map(({ axes, count }) => `interpolate(${axes.map((axis) => "xyzt"[axis])}, ${count})`);
      const application = applicationOf(using(spelled), { keep: "10s" });
      const all = [];
      application.start(100_000);
      steps.forEach(({ samples, position }, i) => {
        const now = 100 + i;
        for (const { place, age, value } of samples) {
          all.push({ ranges: [...place, [now - age, now - age]], value });
          feed(application, `#v\n${place.map(([low]) => low)}-${place.map(([, high]) => high)}:${now - age}:${value}`);
        }
        feed(application, `#x,y,z\n:${now}:${position}`);
        const kept = all.filter(({ ranges }) => ranges[3][1] >= now - 10);
        near(application.tick().outputs[0], bruteForce(kept, methods, [...position, now]));
      });
    });
    fc.assert(property, { seed: 9, numRuns: 80 });
  });
});
