import assert from "node:assert/strict";
import fc from "fast-check";
import { rangeOf, SteadyRange } from "../../dist/lib/raster/range.js";
import { ColourScale } from "../../dist/lib/raster/scale.js";
import { checkColours, colourSettings, SCALE_NAMES } from "../../dist/lib/settings/colour.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { frameOn, planGrid } from "../support/frames.mjs";

const settingsOf = (options = {}) => parseSettings(colourSettings, options);
const scaleOf = (options, range = [0, 10]) => new ColourScale(settingsOf(options), range);
const ramp = (from, to, more) => frameOn(planGrid(101, 1), (column) => from + ((to - from) * column) / 100, more);
const labels = (scale) => scale.ticks().map(({ label }) => label);

function dots(values) {
  const rows = Buffer.from(Float64Array.from(values.flatMap((value) => [0, 0, 0, value])).buffer);
  return { sensors: { rows, ids: values.map(String), total: values.length } };
}

describe("colour scales", () => {
  it("runs viridis between its published ends, and clamps beyond them", () => {
    const colours = [-5, 0, 10, 99].map((value) => scaleOf().colour(value));
    assert.deepEqual(colours, ["#440154", "#440154", "#fde725", "#fde725"]);
    assert.equal(scaleOf({ reverse: true }).colour(0), "#fde725");
  });

  it("paints as it colours, and only no data is transparent", () => {
    for (const scale of SCALE_NAMES.map((name) => scaleOf({ scale: name }, [0, 500]))) {
      const rgba = Buffer.from(scale.paint(Float32Array.of(0, 450, NaN))).toString("hex");
      assert.equal(rgba, `${scale.colour(0).slice(1)}ff${scale.colour(450).slice(1)}ff00000000`);
      assert.notEqual(scale.colour(0), scale.colour(450));
    }
  });

  it("gives equal ratios equal steps on a logarithmic scale", () => {
    const scale = scaleOf({ log: true }, [0.1, 1000]);
    const positions = [-1, 0, 1, 10, 100].map((value) => Number(scale.position(value).toFixed(9)));
    assert.deepEqual(positions, [0, 0, 0.25, 0.5, 0.75]);
    assert.deepEqual(labels(scale), ["0.1", "1", "10", "100", "1000"]);
  });

  it("puts the midpoint in the middle", () => {
    assert.deepEqual(rangeOf([ramp(-2, 10)], settingsOf({ midpoint: 0 })), [-10, 10]);
    const scale = scaleOf({ midpoint: 0 }, [-2, 10]);
    assert.deepEqual([scale.position(-1), scale.position(0), scale.position(5)], [0.25, 0.5, 0.75]);
  });

  it("counts a break to the band below, also as a Float32", () => {
    const scale = scaleOf({ scale: "us-pm25" });
    const colours = [9, 9.1, 35.4, Math.fround(35.4), 35.5, 999].map((value) => scale.colour(value));
    assert.deepEqual(colours, ["#00e400", "#ffff00", "#ffff00", "#ffff00", "#ff7e00", "#7e0023"]);
    assert.deepEqual(scale.swatches()[1], { from: 9, to: 35.4, colour: "#ffff00", label: "9–35.4", name: "Moderate" });
    const own = scaleOf({ breaks: "18,24" }).swatches();
    assert.equal(own.map(({ label }) => label).join(), "≤ 18,18–24,> 24");
  });

  it("names settings that contradict each other", () => {
    assert.throws(() => checkColours(settingsOf({ min: 5, max: 5 })), /max: must be above min/);
    assert.throws(() => checkColours(settingsOf({ min: 0, log: true })), /min: must be above 0/);
    assert.throws(() => checkColours(settingsOf({ min: 5, midpoint: 0 })), /midpoint: must lie between/);
    assert.throws(() => settingsOf({ breaks: "3,2" }), /breaks: must be/);
  });
});

describe("the automatic range", () => {
  it("keeps negative values in place", () => {
    const range = rangeOf([ramp(-100, -50)], settingsOf());
    assert.equal(scaleOf({}, range).position(-75), 0.5);
  });

  it("puts a constant field in the middle of a legend that reads", () => {
    const scale = scaleOf({}, rangeOf([ramp(20, 20)], settingsOf()));
    assert.equal(scale.position(20), 0.5);
    assert.deepEqual(labels(scale), ["18", "19", "20", "21", "22"]);
  });

  it("is not washed out by one wild sensor, yet covers a plume that several see", () => {
    const calm = Array.from({ length: 24 }, (_, i) => 10 + (i * 10) / 23);
    assert.deepEqual(rangeOf([ramp(10, 900, dots([...calm, 999]))], settingsOf()), [10, 20]);
    assert.equal(rangeOf([ramp(10, 900, dots([...calm, 700, 800, 999]))], settingsOf())[1], 900);
  });

  it("is not washed out by one wild cell", () => {
    const frame = frameOn(planGrid(1000, 1), (column) => (column === 500 ? 1e9 : column / 100));
    assert.deepEqual(rangeOf([frame], settingsOf()), [0, 10]);
  });

  it("always has room and distinct labels", () => {
    const value = fc.oneof(fc.float(), fc.constantFrom(0, 1, -1, 101325, 101325.01));
    const options = fc.constantFrom({}, { log: true }, { min: 3 }, { max: 3, log: true }, { midpoint: 0 });
    const property = fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), options, (values, options) => {
      const [min, max] = rangeOf([frameOn(planGrid(values.length, 1), values)], settingsOf(options));
      assert.ok(min < max && Number.isFinite(max - min), `${min} to ${max}`);
      const texts = labels(scaleOf(options, [min, max]));
      assert.ok(texts.length >= 2 && texts.length <= 12 && new Set(texts).size === texts.length, texts.join());
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it("holds still under jitter, grows at once and shrinks late", () => {
    const steady = new SteadyRange(settingsOf());
    const tops = (...values) => values.map((top) => steady.update([ramp(0, top)])[1]);
    assert.deepEqual(tops(9.8, 10.3, 8.7, NaN, 10.2), [10, 10, 10, 10, 10]);
    assert.deepEqual(tops(50, 10, 10, 10, 10, 10), [50, 50, 50, 50, 50, 10]);
  });
});
