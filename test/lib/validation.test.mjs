import assert from "node:assert/strict";
import { estimateAt, usableReadings } from "../support/brute-force.mjs";
import { assertCells } from "../support/engine.mjs";
import { krige } from "../support/kriging.mjs";
import { framesOn, MINUTE, reportOn, reportsOn, stations } from "../support/network.mjs";
import { END, LAYOUTS, scene } from "../support/scenes.mjs";

const GRID = { west: 0, north: 1000, cell: 62.5, columns: 16, rows: 16 };
const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;

function assertScore({ rmse, mae, bias, n }, errors) {
  const expected = [Math.sqrt(mean(errors.map((error) => error ** 2))), mean(errors.map(Math.abs)), mean(errors)];
  assertCells([rmse, mae, bias], expected, 1e-4);
  assert.equal(n, errors.length);
}

/** Each reading's error, by brute force, in the map that the readings of other units would give at its time. */
function errorsOf(readings, { repeats, ...options }, unitOf = ({ id, x, y }) => id ?? `${x},${y}`) {
  return readings.map((reading) => {
    const others = readings.filter((other) => unitOf(other) !== unitOf(reading));
    const centre = reading.time;
    const usable = usableReadings(others, GRID, { start: -Infinity, end: Infinity, centre, repeats });
    const { value } = options.variogram
      ? krige(usable, reading, options)
      : estimateAt(usable, reading.x, reading.y, { ...options, centre });
    return value - reading.value;
  });
}

describe("cross-validation", () => {
  const queries = [{ k: 5 }, { k: 3, power: 3, repeats: "all" }, { k: "all", radius: 90 }];
  for (const layout of Object.keys(LAYOUTS)) {
    for (const ids of [12, 0]) {
      it(`equals brute force, overall and by sensor: ${layout}, ${ids || "no"} ids`, async () => {
        const readings = scene({ layout, ids, count: 100, side: 1000 });
        for (const query of queries) {
          const report = await reportOn(readings, { ...query, window: "1min", anisotropy: 0.2 });
          const errors = errorsOf(readings, { ...query, anisotropy: 200 });
          assertScore(report, errors.filter(Number.isFinite));
          assert.equal(report.unpredicted, errors.filter(Number.isNaN).length);
          for (const { id, ...score } of report.sensors) {
            const own = errors.filter((_, i) => (readings[i].id ?? `${readings[i].x},${readings[i].y}`) === id);
            assertScore(score, own.filter(Number.isFinite));
          }
          assert.equal(
            report.sensors.reduce((sum, { n }) => sum + n, 0),
            report.n,
          );
          assert.ok(report.sensors.every(({ rmse }, i, all) => i === 0 || rmse <= all[i - 1].rmse));
        }
      });
    }
  }

  it("equals the textbook's kriging", async () => {
    const readings = scene({ count: 100, side: 1000, ids: 12 });
    const query = { method: "kriging", k: 6, variogram: ["exponential", 500, 400, 30] };
    const report = await reportOn(readings, { ...query, window: "1min", anisotropy: 0.2 });
    assertScore(report, errorsOf(readings, { ...query, anisotropy: 200 }));
  });

  it("finds the other sensors in a place where one has more than k readings", async () => {
    const at = (id, x, second, value) => ({ id, x, y: 500, time: END - 1000 * second, value });
    const busy = Array.from({ length: 40 }, (_, second) => at("busy", 500, second, 10));
    const report = await reportOn([...busy, at("quiet", 500, 50, 30), at("far", 990, 0, 99)], {
      window: "1min",
      k: 1,
      repeats: "all",
    });
    assertScore(
      report.sensors.find(({ id }) => id === "busy"),
      Array(40).fill(20),
    );
  });

  it("leaves out a lone moving sensor in ten stretches", async () => {
    const track = Array.from({ length: 50 }, (_, i) => ({
      id: "car",
      x: 20 * i + 5,
      y: 495,
      time: END - 1000 * i,
      value: (i * i) % 17,
    }));
    const report = await reportOn(track, { window: "1min", k: 2, anisotropy: 1, repeats: "all" }, { size: 100 });
    assertScore(
      report,
      errorsOf(track, { k: 2, anisotropy: 1000, repeats: "all" }, ({ x }) => Math.floor(x / 100)),
    );
  });

  it("predicts nothing from the history of a lone sensor that stands still", async () => {
    const history = stations({ count: 1, minutes: 20 }).map((reading, i) => ({ ...reading, x: 500 + (i % 5) - 2 }));
    const { n, unpredicted } = await reportOn(history, { window: "1h" });
    assert.deepEqual([n, unpredicted], [0, 20]);
  });

  it("predicts each reading once when windows overlap", async () => {
    for (const method of ["idw", "kriging"]) {
      const reports = await reportsOn(stations({ count: 20, minutes: 6 }), { method, window: "3min", slide: "1min" });
      assert.deepEqual(
        reports.map(({ latest }) => latest.n),
        [20, 20, 20, 20, 20, 20, 0, 0],
      );
      assert.equal(reports.at(-1).n, 120);
    }
  });

  it("predicts each reading of a lone track once, though its stretches shift", async () => {
    const track = Array.from({ length: 60 }, (_, i) => ({
      id: "car",
      x: 16 * i,
      y: 495,
      time: END + 5000 * (i + 1),
      value: i % 7,
    }));
    const { n, unpredicted } = await reportOn(track, { method: "kriging", window: "3min", slide: "1min" });
    assert.deepEqual([n, unpredicted], [60, 0]);
  });

  it("predicts a reading in the first window that gives it a neighbour", async () => {
    const readings = [1, 3].map((minute) => ({
      id: `s${minute}`,
      x: minute,
      y: 1,
      time: END + minute * MINUTE,
      value: 1,
    }));
    const reports = await reportsOn(readings, { window: "3min", slide: "1min" });
    assert.deepEqual(
      reports.map(({ n, unpredicted }) => `${n} ${unpredicted}`),
      ["0 1", "0 1", "2 0", "2 0", "2 0"],
    );
  });

  it("predicts a sample, and lists only the worst sensors, if asked", async () => {
    const readings = stations({ count: 400 });
    const all = await reportOn(readings, { window: "1min" });
    assert.deepEqual((await reportOn(readings, { window: "1min", worst: 3 })).sensors, all.sensors.slice(0, 3));
    const { n, sensors } = await reportOn(readings, { window: "1min", sample: 100 });
    assert.ok(n > 70 && n < 130, `${n}`);
    for (const sensor of sensors)
      assert.deepEqual(
        sensor,
        all.sensors.find(({ id }) => id === sensor.id),
      );
  });

  for (const method of ["kriging", "auto"]) {
    it(`never tunes ${method} on the sensor that it predicts, in this window or an earlier one`, async () => {
      const readings = stations({ count: 40, minutes: 3 });
      const biasesWith = async (change) => {
        const changed = readings.map((r) => (r.id === "s7" ? { ...r, value: r.value + change(r.time) } : r));
        const { sensors } = await reportOn(changed, { method, window: "1min" });
        return Object.fromEntries(sensors.map(({ id, bias }) => [id, bias]));
      };
      // These add up to 300, and would wreck any model that was fitted to them.
      const [sound, wild] = [await biasesWith(() => 0), await biasesWith((time) => (time > END + MINUTE ? 400 : -500))];
      assert.ok(Math.abs(wild.s7 + 100 - sound.s7) < 1e-4, `${wild.s7} and ${sound.s7}`);
      assert.notDeepEqual({ ...wild, s7: 0 }, { ...sound, s7: 0 });
    });
  }

  it("puts the error of each window on its frame, if asked", async () => {
    const readings = stations({ minutes: 2 });
    const [frames, reports] = [
      await framesOn(readings, { validate: true }),
      await reportsOn(readings, { window: "1min" }),
    ];
    assert.deepEqual(
      frames.map(({ validation }) => [validation.rmse, validation.n]),
      reports.map(({ latest }) => [latest.rmse, 60]),
    );
    assert.equal((await framesOn(readings, {}))[0].validation, undefined);
  });
});
