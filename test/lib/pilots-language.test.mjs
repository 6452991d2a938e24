import assert from "node:assert/strict";
import fc from "fast-check";
import { compileProgram } from "../../dist/lib/pilots/program.js";
import { distanceTo } from "../../dist/lib/pilots/signature.js";
import { DOUBLE, run, streamOf } from "../support/pilots.mjs";

const program = (body) => `program p; inputs a, b (t) using closest(t); ${body} end`;
const ab = (...pairs) => [
  streamOf(
    "a,b",
    pairs.map((pair, time) => [time, ...pair]),
  ),
];
const column = (rows, name) => rows.map((row) => row[name]);

describe("the PILOTS language", () => {
  it("reads the paper's spelling and the later one alike", () => {
    const paper = `program p; inputs a, b: (t) using closest(t); outputs;
      errors e, f: arcsin(a), b-1 at every 1000 msec; end;`;
    const later = `/* a /* nested */ comment */ program p; inputs a(t) using closest(t); b (t) using closest(t);
      constants ONE = 1; ALSO = ONE ^ 2; errors e: asin(a); f: b-ALSO; end`;
    for (const text of [paper, later]) assert.deepEqual(run(text, ab([1, 5])), [{ time: 0, e: Math.PI / 2, f: 4 }]);
  });

  describe("a flight plan with the paper's spelling, and with the two misprints of its figure 10", () => {
    const misprinted = `program plan;
inputs
  vw, aw: (x, y, z, t) using euclidean(x, y), closest(t), interpolate(z, 3);
  va, aa, vg: (x, y, z, t) using euclidean(x, y), closest(t);
outputs
  crab: arcsin(vw * sin(aw - aa) / sqrt(va^2 + 2 * va * vw * cos(aw - aa) + vw^2)) at every 1 sec;
errors
  e: vg - sqrt(va^2 + 2 * va * vw * cos(aw - aa) + vw^2)) at every 1 sec;
nd;`;
    const halfMended = misprinted.replace(/\)\)(?= at every 1 sec;\nnd)/, ")");

    it("is refused at the stray parenthesis, and then at the cut-off end", () => {
      assert.throws(() => compileProgram(misprinted), /line 8, column 57: expected .*, but found "\)"/);
      assert.throws(() => compileProgram(halfMended), /line 9, column 1: expected "end", but found "nd"/);
    });

    it("runs once they are mended", () => {
      const wind = [3000, 6000].map((z) => `0,0,${z}:0-9:${z / 150},${Math.PI / 2}`).join("\n");
      const streams = [`#vw,aw\n${wind}`, "#x,y,z\n:0:0,0,4500", "#va,aa,vg\n0,0,4500:0:40,0,57"];
      const rows = run(halfMended.replace("\nnd;", "\nend;"), streams);
      assert.equal(rows.length, 10);
      // 40 knots through the air and 30 across make 50 over the ground.
      assert.ok(rows.every(({ crab, e }) => Math.abs(crab - Math.asin(0.6)) + Math.abs(e - 7) < 1e-9));
    });
  });

  it("gives each output and error its own rate, and the fastest to those without", () => {
    const text = program("outputs a at every 1.5 sec; b at every 500000 usec; errors e: a at every 1 sec; f: b;");
    const names = run(text, ab([1, 1], [1, 1], [1, 1], [1, 1])).map((row) => Object.keys(row).slice(1).join(""));
    assert.deepEqual(names, ["abef", "bf", "bef", "abf", "bef", "bf", "abef"]);
  });

  it("holds back only what depends on an input without data", () => {
    const text = program("outputs a; sum: a + b; safe: coalesce(b, 7); mode; errors e: b; modes m0: e > 0;");
    assert.deepEqual(run(text, [streamOf("a", [[0, 3]])]), [{ time: 0, a: 3, safe: 7, held: "no data for b" }]);
  });

  it("says so when only the mode is held back", () => {
    const rows = run(program("errors e: a; modes m0: b > 0;"), [streamOf("a", [[0, 1]])]);
    assert.deepEqual(rows, [{ time: 0, e: 1, held: "no data for b" }]);
  });

  it("reads every unit of a rate", () => {
    const RATES = {
      "2000000 nsec": 2,
      "3000 usec": 3,
      "4 msec": 4,
      "1.5 sec": 1500,
      "1 min": 6e4,
      "1 hour": 36e5,
      "366 day": 366 * 864e5,
    };
    for (const [rate, period] of Object.entries(RATES)) {
      assert.equal(compileProgram(program(`outputs a at every ${rate};`)).outputs[0].period, period);
    }
  });

  it("holds back what is not a number", () => {
    assert.deepEqual(run(program("errors e: a / b;"), ab([1, 0])), [{ time: 0, held: "e is not a number" }]);
  });

  it("takes the first mode that holds, and puts its estimates in the outputs but not in the errors", () => {
    const text = program(`outputs a, mode; twice: 2 * a; errors e: b - 2 * a;
      modes m0: e == 0 "Fine"; m5: e > 0 and not (b > 100 xor a > 100) "Low" estimate a = b / 2; m6: e > 5;`);
    assert.deepEqual(run(text, ab([1, 2], [1, 10], [1, 200], [5, 0])), [
      { time: 0, a: 1, mode: 0, twice: 2, e: 0 },
      { time: 1, a: 5, mode: 5, twice: 10, e: 8 },
      { time: 2, a: 1, mode: 6, twice: 2, e: 198 },
      { time: 3, a: 5, mode: -1, twice: 10, e: -10 },
    ]);
  });

  it("doubts the nearest signature when the runner-up reaches tau", () => {
    const text = program("outputs mode; errors e: a; signatures s0: e = 0; s1(K): e = K, 10 < K < 20;");
    const data = ab([1, 0], [4, 0], [5, 0], [15, 0], [99, 0]);
    assert.deepEqual(column(run(text, data), "mode"), [0, 0, -1, 1, 1]);
    assert.deepEqual(column(run(text, data, { tau: 0.5 }), "mode"), [0, -1, -1, 1, -1]);
  });

  it("does not let two signatures of one mode compete", () => {
    const text = program("outputs mode; errors e: a; signatures s0: e = 0; s1: e = k, k > 5; s1: e = k, k > 6;");
    assert.deepEqual(column(run(text, ab([9, 0])), "mode"), [1]);
  });

  it("measures slopes per second at any rate", () => {
    const text = program(`outputs mode at every 2 sec; errors e: a;
      signatures s0(K): e = K; s1(K): e = 3 * t + K; s2(K): e = K + t * 6;`);
    const rising = ab(...Array.from({ length: 7 }, (_, time) => [3 * time, 0]));
    assert.deepEqual(column(run(text, rising, { omega: 3 }), "mode"), [-1, 1, 1, 1]);
  });

  it("finds the distance to a signature that trying every sample finds", () => {
    const [{ shape }] = compileProgram(
      program("errors e: a; signatures s0(K): e = K, abs(K) > 20 or K = 3 or (-8 <= K and K < -2), K < 40;"),
    ).signatures;
    const allowed = Array.from({ length: 141 }, (_, i) => i - 100).filter(
      (k) => Math.abs(k) >= 20 || k === 3 || (k >= -8 && k <= -2),
    );
    const nearest = (e) => allowed.reduce((best, k) => (Math.abs(k - e) < Math.abs(best - e) ? k : best));
    const property = fc.property(fc.array(fc.integer({ min: -60, max: 60 }), { minLength: 1 }), (errors) => {
      const sums = errors.map(nearest).map((k) => errors.reduce((sum, e) => sum + Math.abs(e - k), 0));
      assert.equal(distanceTo(shape, Float64Array.from(errors).sort()), Math.min(...sums));
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });

  // § marks where the error must point.
  const input = (text) => `program p; inputs ${text}; errors e: 1; end`;
  const FAULTS = [
    [DOUBLE.replace("2 * a", "2 * §c"), /unknown name "c"; expected a or b/],
    [DOUBLE.replace("2 * a", "2 * a§)"), /found "\)"/],
    [DOUBLE.replace("end", "§nd;"), /expected "end", but found "nd"/],
    ["program p; inputs a (t) using closest(t); outputs a; §nd;", /expected "end"/],
    [DOUBLE.replace("2 * a", "§sum"), /"sum" has no value yet here/],
    [DOUBLE.replace("1 sec", "1 §week"), /unknown unit "week"/],
    [DOUBLE.replace("1 sec", "§1 nsec"), /from 1 msec/],
    [DOUBLE.replace("a, b", "a, b, §a"), /declared twice/],
    [input("a (t) using §predict(m, b)"), /trained models are not supported/],
    [input("a (t) using §model(m, b)"), /trained models are not supported/],
    ["§", /^expected "program", but the text ends/],
    ["§trainer t; data x;", /trained models are not supported/],
    [input("a (t) using §nearest(t)"), /unknown method "nearest"/],
    [input("a (t) using closest(§x)"), /a dimension of this input: t$/],
    [input("a (x, §w) using closest(x)"), /x, y, z or t/],
    [input("a (x, y) using §closest(x, y)"), /closest takes one/],
    [input("a (x, y) using §interpolate(x, y)"), /a count/],
    [input("§a (t)"), /using closest/],
    [program("outputs §c, d: a;"), /one expression/],
    [program("outputs a, §a;"), /output twice/],
    [program("outputs §e: a; errors e: b;"), /declared twice/],
    [program("outputs §mode;"), /unknown name "mode"/],
    [program("constants §C = 1 / 0; errors e: a;"), /Infinity/],
    [program("errors e: a; signatures s0: §a = 0;"), /"a" is not an error; expected e/],
    [program("errors e: a; signatures §ok: e = 0;"), /number of its mode/],
    [program("errors e: a; signatures s0(K): e = t * t §+ K;"), /slope \* t \+ K/],
    [program("errors e: a; signatures s0(K): e = 2 §* t;"), /slope \* t \+ K/],
    [program("errors e: a; signatures s0(K): e = K, K * K §< 4;"), /compares K or abs\(K\)/],
    [program("errors e: a; signatures s0(K): e = K, K §> 4, K < 3;"), /no value of K/],
    [program("errors e: a; modes m0: e > 0 estimate §e = 1;"), /"e" is not an input/],
    [program("errors e: a; signatures s0: e = 0; modes §m0: e > 0;"), /not both/],
  ];
  for (const [marked, problem] of FAULTS) {
    it(`points at ${JSON.stringify(/§.{0,24}/.exec(marked)[0])}`, () => {
      const before = marked.split("§")[0].split("\n");
      const place = { line: before.length, column: before.at(-1).length + 1 };
      assert.throws(() => compileProgram(marked.replace("§", "")), { ...place, problem });
    });
  }
});
