import assert from "node:assert/strict";
import { usableReadings } from "../support/brute-force.mjs";
import { assertCells, testEngine, valuesOf } from "../support/engine.mjs";
import { krige } from "../support/kriging.mjs";
import { framesOn, hills, stations } from "../support/network.mjs";
import { assertSameBytes, END, scene } from "../support/scenes.mjs";

const SIDE = 12;
const MODELS = ["spherical", "exponential", "gaussian"];

async function frameOf(readings, query) {
  const field = testEngine({ extent: [0, 0, SIDE, SIDE], cell: 1, clock: "replay" });
  field.insert(readings.map((reading) => ({ time: END, ...reading })));
  return field.evaluate({ window: "1min", method: "kriging", ...query }, END).finally(field.close);
}

const centresOf = ({ columns, rows, cell, west, north }) =>
  Array.from({ length: columns * rows }, (_, at) => ({
    x: west + ((at % columns) + 0.5) * cell,
    y: north - (Math.floor(at / columns) + 0.5) * cell,
  }));

describe("kriging", () => {
  const neighbourhoods = [{ k: 1 }, { k: 7 }, { k: 16, repeats: "all" }, { k: "all", radius: 1.5 }];
  for (const [seed, model] of MODELS.entries()) {
    for (const options of neighbourhoods) {
      it(`solves the textbook's equations in space and time: ${model}, ${JSON.stringify(options)}`, async () => {
        const readings = scene({ layout: seed ? "scattered" : "stations", count: 120, side: SIDE, seed })
          // No two at one distance.
          .map((reading, i) => ({ ...reading, time: reading.time - i }));
        const variogram = [model, 300, 6, 20];
        const frame = await frameOf(readings, { ...options, variogram, anisotropy: 10 });
        const usable = usableReadings(readings, frame.grid, { ...options, start: END - 60_000, end: END, centre: END });
        const expected = centresOf(frame.grid).map((place) =>
          krige(usable, { ...place, time: END }, { ...options, variogram, anisotropy: 10_000 }),
        );
        assertCells(
          valuesOf(frame),
          expected.map(({ value }) => value),
        );
        assertCells(
          valuesOf(frame, "sd"),
          expected.map(({ variance }) => Math.sqrt(variance)),
        );
      });
    }
  }

  it("gives a reading's own value at its place, with no doubt", async () => {
    const readings = [
      { x: 0.5, y: SIDE - 0.5, value: 7 },
      { x: 3, y: 3, value: 100 },
    ];
    const frame = await frameOf(readings, { variogram: "spherical,10,5,2" });
    assert.deepEqual([valuesOf(frame)[0], valuesOf(frame, "sd")[0]], [7, 0]);
  });

  const row = (count, reading) => Array.from({ length: count }, (_, i) => ({ id: `s${i}`, ...reading(i) }));
  const awkward = {
    "one reading": [row(1, () => ({ x: 2, y: 2, value: 7 })), 7, 7],
    "two readings": [row(2, (i) => ({ x: 2 + i, y: 2, value: 7 + i }))],
    "constant values": [row(40, (i) => ({ x: (i * 0.37) % SIDE, y: i / 4, value: 1e6 })), 1e6, 1e6],
    zeros: [row(40, (i) => ({ x: (i * 0.37) % SIDE, y: i / 4, value: 0 })), 0, 0],
    "all sensors in one place": [row(10, (i) => ({ x: 2, y: 2, value: i })), 4.499, 4.501],
    "sensors a micrometre apart": [row(10, (i) => ({ x: 2 + i * 1e-6, y: 2, value: i % 2 }))],
    "sensors on a line": [row(40, (i) => ({ x: i / 4, y: 2, value: i }))],
  };
  for (const [name, [readings, least = -Infinity, most = Infinity]] of Object.entries(awkward)) {
    it(`has an answer for ${name}`, async () => {
      const variograms = [undefined, ...MODELS, ...MODELS.map((model) => `${model},1,5,0`), "spherical,0,5,0"];
      for (const query of [{ method: "auto" }, ...variograms.map((variogram) => ({ variogram }))]) {
        const frame = await frameOf(readings, query);
        const wrong = valuesOf(frame).find((value) => !(Number.isFinite(value) && value >= least && value <= most));
        assert.equal(wrong, undefined, JSON.stringify(query));
        assert.ok(valuesOf(frame, "sd").every(Number.isFinite), JSON.stringify(query));
      }
    });
  }

  it("has no data without readings", async () => {
    for (const method of ["kriging", "auto"]) {
      const frame = await frameOf([], { method });
      assert.ok([...valuesOf(frame), ...valuesOf(frame, "sd")].every(Number.isNaN));
    }
  });

  it("fits the noise as the nugget, and its band covers the true field", async () => {
    for (const noise of [1, 4]) {
      const [frame] = await framesOn(stations({ count: 600, noise }), { method: "kriging", variogram: "gaussian" });
      const nugget = Number(frame.settings.variogram.split(",")[3]);
      assert.ok(Math.abs(Math.log(nugget / noise ** 2)) < Math.log(1.5), frame.settings.variogram);
      const [values, deviations] = [valuesOf(frame), valuesOf(frame, "sd")];
      const misses = centresOf(frame.grid).filter(
        ({ x, y }, i) => Math.abs(values[i] - hills(x, y, 1)) > 2 * deviations[i],
      );
      assert.ok(misses.length < 0.05 * values.length && deviations.every((sd) => sd < 2 * noise));
    }
  });

  it("fits the model that is named, and says so in settings that make the same frame", async () => {
    for (const variogram of MODELS) {
      const [fitted] = await framesOn(stations(), { method: "kriging", variogram });
      assert.match(fitted.settings.variogram, new RegExp(`^${variogram},`));
      assertSameBytes((await framesOn(stations(), fitted.settings))[0], fitted);
    }
  });

  it("names what is wrong with a setting", async () => {
    for (const variogram of ["linear", "spherical,1", "spherical,1,0,0", "spherical,-1,5,0", "gaussian,1,2,3,4"])
      await assert.rejects(frameOf([], { variogram }), /variogram.*model,sill,range,nugget/);
    await assert.rejects(frameOf([], { k: 257 }), /kriging takes at most 256/);
  });
});
