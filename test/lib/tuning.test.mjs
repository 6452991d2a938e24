import assert from "node:assert/strict";
import { randomFrom } from "../support/engine.mjs";
import { framesOn, hills, reportOn, stations } from "../support/network.mjs";
import { assertSameBytes } from "../support/scenes.mjs";

const AUTO = { method: "auto" };
const choiceOf = ({ settings: { method, k, power, anisotropy, variogram } }) =>
  String([method, k, power, anisotropy, variogram?.split(",")[0], variogram?.split(",")[2]]);

describe("method auto", function () {
  this.timeout(60_000);

  it("beats the defaults on a smooth field and on pure noise, and knows its error", async () => {
    for (const [network, share] of [
      [{ noise: 0.1 }, 0.5],
      [{ noise: 5, field: () => 50 }, 0.95],
    ]) {
      const readings = stations({ count: 120, minutes: 2, ...network });
      const [plain, auto] = [
        await reportOn(readings, { window: "1min" }),
        await reportOn(readings, { ...AUTO, window: "1min" }),
      ];
      assert.ok(auto.rmse < share * plain.rmse, `${auto.rmse} against ${plain.rmse}`);
      assert.ok(auto.coverage > 0.88, `${auto.coverage}`);
    }
  });

  it("makes time weigh more in a field that changes fast", async () => {
    const anisotropyAt = async (pace) => {
      const random = randomFrom(2);
      // Every reading is in a new place, so the past has something to add.
      const readings = stations({ count: 30, minutes: 10 }).map((reading, i) => {
        const [x, y] = [1000 * random(), 1000 * random()];
        return { ...reading, x, y, value: hills(x, y, pace * Math.floor(i / 30)) + random() };
      });
      return (await framesOn(readings, { ...AUTO, window: "10min" }))[0].settings.anisotropy;
    };
    const [still, fast] = [await anisotropyAt(0), await anisotropyAt(5)];
    assert.ok(still >= 16 * fast, `${still} and ${fast} s/m`);
  });

  it("keeps an anisotropy, a radius and a variogram that are given", async () => {
    const given = { anisotropy: 3, radius: 400, variogram: "spherical,50,600,1" };
    const [{ settings }] = await framesOn(stations({ minutes: 3 }), { ...AUTO, ...given, window: "5min" });
    assert.deepEqual(settings, { ...settings, ...given, chosenBy: "auto" });
  });

  it("says on each frame what it chose, in settings that make that frame again", async () => {
    for (const count of [8, 60]) {
      const readings = stations({ count, minutes: 3 });
      for (const [i, frame] of (await framesOn(readings, AUTO)).entries()) {
        const { chosenBy, ...settings } = frame.settings;
        assert.equal(chosenBy, "auto");
        assertSameBytes((await framesOn(readings, { ...settings, bands: "sd" }))[i], frame);
      }
    }
  });

  it("changes its mind far less often than it would window by window", async () => {
    const count = 40;
    const readings = stations({ count, minutes: 20, noise: 2 });
    const changesIn = (frames) =>
      frames.map(choiceOf).filter((choice, i, all) => i > 0 && choice !== all[i - 1]).length;
    const afresh = [];
    for (let at = 0; at < readings.length; at += count)
      afresh.push(...(await framesOn(readings.slice(at, at + count), AUTO)));
    const [pooled, alone] = [changesIn(await framesOn(readings, AUTO)), changesIn(afresh)];
    assert.ok(pooled <= 4 && alone >= 2 * pooled + 2, `${pooled} and ${alone} changes`);
  });

  it("follows a field whose nature changes", async () => {
    const random = randomFrom(3);
    const field = (x, y, minute) => (minute <= 2 ? hills(x, y, 0) : 50 + 20 * random());
    const frames = await framesOn(stations({ count: 100, minutes: 14, noise: 0.05, field }), AUTO);
    const [before, after] = [frames[1], frames.at(-1)]
      .map(({ settings }) => settings.variogram.split(","))
      .map(([, sill, , nugget]) => nugget / sill);
    assert.ok(before < 0.01 && after > 1, `the nugget went from ${before} to ${after} sills`);
  });

  it("gives the same frames, whatever the order, batching and threads", async () => {
    const readings = stations({ count: 35, minutes: 3, noise: 1 });
    const random = randomFrom(4);
    const shuffled = readings
      .map((reading) => [random(), reading])
      .sort(([a], [b]) => a - b)
      .map(([, reading]) => reading);
    const query = { ...AUTO, window: "2min", slide: "1min", validate: true };
    const expected = await framesOn(readings, query, { size: 80 });
    assert.equal(expected.length, 4);
    for (const [order, how] of [
      [shuffled, { threads: 1, batch: 7 }],
      [readings.toReversed(), { threads: 2 }],
    ]) {
      const frames = await framesOn(order, query, { size: 80, ...how });
      assert.deepEqual(
        frames.map(({ settings }) => settings),
        expected.map(({ settings }) => settings),
      );
      assert.deepEqual(
        frames.map(({ validation }) => validation),
        expected.map(({ validation }) => validation),
      );
      frames.forEach((frame, i) => assertSameBytes(frame, expected[i]));
    }
  });
});
