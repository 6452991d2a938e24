import assert from "node:assert/strict";
import { jobs } from "../../dist/lib/execute/jobs.js";
import { inline, testEngine, valuesOf } from "../support/engine.mjs";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const T0 = Date.UTC(2024, 0, 1, 10);
const region = { extent: "0,0,2,1", cell: 1 };
const reading = (id, after, value, more) => ({
  id,
  time: T0 + after,
  x: id === "b" ? 1.5 : 0.5,
  y: 0.5,
  value,
  ...more,
});
/** Each raster as minutes after T0, then its cells. */
const timeline = ({ rasters }) => rasters.map((frame) => [(frame.end - T0) / MINUTE, ...valuesOf(frame)]);
const codes = (rejects) => rejects.map(({ code }) => code);

let field;
afterEach(() => field?.close());

describe("the live clock", () => {
  const at = async (after) => {
    field.setTime(T0 + after);
    await field.drained();
  };
  const live = (options, parts) =>
    (field = testEngine({ ...region, ...options }, { start: T0 + 3 * SECOND, ...parts }));

  it("closes a window at its end plus the lateness, even if nothing came", async () => {
    const seen = live().watch({ window: "2min", slide: "1min" });
    await at(MINUTE + 1999);
    assert.deepEqual(timeline(seen), []);
    await at(MINUTE + 2000);
    assert.deepEqual(timeline(seen), [[1, NaN, NaN]]);
    assert.equal(seen.rasters[0].refresh, MINUTE);
  });

  it("counts a late reading in the windows still open to it, and rejects one too old for any", async () => {
    const seen = live().watch({ window: "2min", slide: "1min" });
    await at(MINUTE + 2000);
    const rejects = field.insert([reading("a", 30 * SECOND, 7), reading("b", -5 * MINUTE, 9)]);
    assert.deepEqual(codes(rejects), ["too-old"]);
    assert.match(rejects[0].reason, /replay clock/);
    assert.deepEqual(rejects[0].reading, reading("b", -5 * MINUTE, 9));
    await at(2 * MINUTE + 2000);
    await at(3 * MINUTE + 2000);
    assert.deepEqual(timeline(seen), [
      [1, NaN, NaN],
      [2, 7, 7],
      [3, NaN, NaN],
    ]);
  });

  it("rejects a reading over a minute ahead", () => {
    const rejects = live().insert([reading("a", 63 * SECOND, 1), reading("a", 64 * SECOND, 1)]);
    assert.deepEqual(
      rejects.map(({ code, row }) => [code, row]),
      [["in-future", 2]],
    );
  });

  it("skips to the newest window when it falls behind, and counts the others", async () => {
    const { promise, resolve } = withResolvers();
    const seen = live({}, { executor: { ...inline, run: (job, order) => promise.then(() => jobs[job](order)) } }).watch(
      { window: "1min" },
    );
    for (const minute of [1, 2, 3, 6]) {
      field.setTime(T0 + minute * MINUTE + 2000);
      await new Promise(setImmediate);
    }
    resolve();
    await field.drained();
    assert.deepEqual(
      timeline(seen).map(([minute]) => minute),
      [1, 6],
    );
    assert.equal(seen.query.skipped, 4);
  });

  it("serves queries with different windows from one index, and drops what none needs", async () => {
    const short = live().watch({ window: "61s", slide: "1min", method: "nearest" });
    const long = field.watch({ window: "10min", slide: "5min", k: "all", anisotropy: 1e9, repeats: "all" });
    for (let minute = 1; minute <= 200; minute++) {
      await at(minute * MINUTE);
      field.insert([reading("a", minute * MINUTE, minute)]);
      await at(minute * MINUTE + 2000);
    }
    assert.deepEqual(timeline(short).at(-1), [200, 200, 200]);
    assert.equal(timeline(long).at(-1)[2], 195.5);
    assert.ok(field.engine.index.count <= 12, `${field.engine.index.count} readings held`);
  });

  for (const [interval, delay, window] of [
    [10 * SECOND, 0, 5 * MINUTE],
    [HOUR, 0, 4 * HOUR],
    [HOUR, 2 * HOUR, 6 * HOUR],
  ]) {
    it(`follows sensors that report every ${interval / MINUTE} min, ${delay / MINUTE} min late, without a blink`, async () => {
      const seen = live().watch({});
      const step = Math.min(interval, MINUTE);
      for (let time = MINUTE; time <= 5 * interval + 2 * MINUTE; time += step) {
        field.setTime(T0 + time);
        if ((time - MINUTE) % interval === 0) assert.deepEqual(field.insert([reading("a", time - delay, 5)]), []);
        await at(time + 2000);
      }
      assert.equal(seen.query.window, window);
      assert.deepEqual(new Set(timeline(seen).map(([, value]) => value)), new Set([5]));
    });
  }

  it("keeps a held value in force until it is replaced or its hold is over", async () => {
    const seen = live().watch({ window: "1min", slide: "1h" });
    field.insert([reading("a", 0, 10), reading("b", 0, 30)], { hold: 150 * MINUTE });
    await at(HOUR + 2000);
    field.insert([reading("a", HOUR + 1000, 20)], { hold: 150 * MINUTE });
    for (const hour of [2, 3, 4]) await at(hour * HOUR + 2000);
    assert.deepEqual(timeline(seen), [
      [60, 10, 30],
      [120, 20, 30],
      [180, 20, 20],
      [240, NaN, NaN],
    ]);
  });
});

describe("the replay clock", () => {
  const replay = (query, parts) => (field = testEngine({ ...region, clock: "replay" }, parts)).watch(query);
  const oneByOne = (readings) => readings.flatMap((one) => field.insert([one]));

  it("closes windows as the readings pass them, and the rest at the end", async () => {
    const seen = replay({ window: "1min" });
    oneByOne([reading("a", 10 * SECOND, 1), reading("a", 62 * SECOND, 2)]);
    await field.drained();
    assert.deepEqual(timeline(seen), []);
    oneByOne([reading("a", 62_001, 3)]);
    await field.drained();
    assert.deepEqual(timeline(seen), [[1, 1, 1]]);
    await field.engine.complete();
    assert.deepEqual(timeline(seen), [
      [1, 1, 1],
      [2, 3, 3],
    ]);
  });

  it("jumps over empty windows, and over readings between windows", async () => {
    const seen = replay({ window: "1s", slide: "2s" });
    field.insert([reading("a", 3000 * DAY, 3), reading("a", 0, 1), reading("a", 500, 2)]);
    await field.engine.complete();
    assert.deepEqual(timeline(seen), [
      [0, 1, 1],
      [3000 * 1440, 3, 3],
    ]);
  });

  it("closes nothing until a sequence ends", async () => {
    const seen = replay({ window: "1min" });
    for (const minute of [9, 8, 1])
      assert.deepEqual(field.insert([reading("a", minute * MINUTE, minute)], { more: minute > 1 }), []);
    await field.drained();
    assert.deepEqual(timeline(seen), [
      [1, 1, 1],
      [8, 8, 8],
    ]);
  });

  it("is not moved by one sensor that is far ahead, but by two", async () => {
    const seen = replay({ window: "5min", slide: "1min" });
    const ahead = [1, 2, 3].map((second) => reading("b", DAY + second * SECOND, 99));
    assert.deepEqual(
      oneByOne([reading("a", 0, 10), ...ahead, reading("a", MINUTE, 20), reading("a", 70 * SECOND, 30)]),
      [],
    );
    await field.drained();
    assert.deepEqual(timeline(seen), [
      [0, 10, 10],
      [1, 20, 20],
    ]);
    oneByOne([reading("a", HOUR, 1), reading("c", HOUR, 1)]);
    assert.deepEqual(codes(oneByOne([reading("a", 2 * MINUTE, 1)])), ["too-old"]);
  });

  it("keeps a late reading out of windows that had closed, however far behind the work is", async () => {
    const seen = replay({ window: "2min", slide: "1min" });
    oneByOne([reading("a", MINUTE, 1), reading("a", 63 * SECOND, 1), reading("b", MINUTE, 5)]);
    await field.engine.complete();
    assert.deepEqual(timeline(seen)[0], [1, 1, 1]);
    assert.ok(timeline(seen)[1][2] > 1);
  });

  it("begins anew after the end of input", async () => {
    const seen = replay({ window: "1min" });
    for (const value of [1, 2]) {
      assert.deepEqual(field.insert([reading("a", 0, value), reading("a", HOUR, value)]), []);
      void field.engine.complete();
    }
    await field.drained();
    assert.deepEqual(timeline(seen), [
      [0, 1, 1],
      [60, 1, 1],
      [0, 2, 2],
      [60, 2, 2],
    ]);
  });

  it("never blends sensor types", async () => {
    const [unnamed, named] = [replay({ window: "1min" }), field.watch({ window: "1min", sensorType: "pm10" })];
    field.insert([reading("a", 0, 1, { sensorType: "pm10" }), reading("b", 0, 2, { sensorType: "ozone" })]);
    await field.engine.complete();
    assert.deepEqual([timeline(unnamed), timeline(named)], [[], [[0, 1, 1]]]);
    assert.match(unnamed.errors[0].message, /several types \("ozone", "pm10"\)/);
  });

  it("computes a sliding movie's frame again only if a late reading changed it", async () => {
    const centres = [];
    const run = async (job, order) => (centres.push((order.interpolation.centre - T0) / MINUTE), jobs[job](order));
    const seen = replay({ window: "4min", slide: "1min", frames: 4, dots: 0 }, { executor: { ...inline, run } });
    const slide = async (minute, ...late) => {
      centres.length = 0;
      oneByOne([...late, reading("a", minute * MINUTE, minute), reading("a", minute * MINUTE + 3000, 0)]);
      await field.drained();
      return [...centres];
    };
    assert.deepEqual(await slide(1), [-2, -1, 0, 1]);
    assert.deepEqual(await slide(2), [2]);
    assert.deepEqual(await slide(3, reading("b", MINUTE, 50)), [1, 3]);
    assert.deepEqual(
      seen.rasters.at(-1).frames.map((frame) => valuesOf(frame)[0]),
      [NaN, 1, 2, 3],
    );
    assert.equal(valuesOf(seen.rasters.at(-1).frames[1])[1], 50);
  });
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}
