import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createReader, SpatialField } from "../../dist/lib/library.js";
import { assertCells, testEngine, valuesOf } from "../support/engine.mjs";
import { box, polygon } from "../support/shapes.mjs";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const REGION = { extent: [0, 0, 3, 1], cell: 1, threads: 1 };
const MINUTES = { window: "1min", slide: "1min" };
/** Two sensors that read 1 and 5 at the end of each minute. */
const minutes = (...all) =>
  all.flatMap((minute) => [0.5, 2.5].map((x) => ({ id: `at ${x}`, time: minute * MINUTE, x, y: 0.5, value: 2 * x })));

describe("the library", () => {
  let field;
  const open = (options) => (field = new SpatialField({ ...REGION, clock: "replay", ...options }));
  const endsOf = (options, ends = []) => [ends, field.watch(options, ({ end }) => ends.push(end / MINUTE))];
  afterEach(() => field?.close());

  it("maps a reading, a list of them and a reader's batches", async () => {
    const [one, other] = minutes(1);
    open().insert(one);
    assert.deepEqual(field.insert(createReader().read([{ ...other, time: new Date(MINUTE) }]).batches), []);
    assert.deepEqual(valuesOf(await field.raster(MINUTES, new Date(MINUTE))), [1, 3, 5]);
    field.reset();
    assert.equal((await field.raster(MINUTES, MINUTE)).readings, 0);
  });

  it("takes a database's rows, and rejects only those that are no readings", async () => {
    const row = { id: null, sensorType: null, time: new Date(MINUTE), x: 0.5, y: 0.5, count: 3 };
    const rejects = open().insert([
      { ...row, value: 1 },
      { ...row, value: null },
      { ...row, time: null, value: 1 },
      minutes(1)[1],
    ]);
    assert.deepEqual(
      rejects.map(({ code }) => code),
      ["bad-value", "bad-time"],
    );
    assert.deepEqual(valuesOf(await field.raster(MINUTES)), [1, 3, 5]);
  });

  it("runs a query's text, probes exact places and validates", async () => {
    open().insert(minutes(1));
    const regions = { West: polygon(box(0, 0, 2, 1)) };
    const { raster } = await field.query("SELECT RASTER(val, loc) FROM s WINDOW 1min WHERE INSIDE(@West)", { regions });
    assertCells(valuesOf(raster), [1, 1, NaN]);
    assert.deepEqual(await field.query("SELECT AVG(val) FROM s"), { end: MINUTE, aggregates: { avg: 3 } });

    const { probes } = await field.probe(
      [
        { id: "a", x: 1, y: 0.5 },
        { id: "b", x: "?", y: 0 },
      ],
      MINUTES,
    );
    assertCells([probes[0].value, probes[0].distance], [(1 / 0.25 + 5 / 2.25) / (1 / 0.25 + 1 / 2.25), 0.5]);
    assert.deepEqual([probes[1].id, probes[1].value], ["b", null]);
    const { routes } = await field.probe("x,y\n0.5,0.5\n2.5,0.5", { route: true });
    assert.deepEqual([routes[0].length, routes[0].mean], [2, 3]);

    const { n, rmse, bias } = await field.validate(MINUTES);
    assert.deepEqual([n, rmse, bias], [2, 4, 0]);
  });

  it("gives each watch of a replay every window, though the readings came first", async () => {
    open().insert(minutes(1, 2, 3));
    const [[ends], counts, scored] = [endsOf(MINUTES), [], []];
    field.watchQuery("SELECT COUNT(*) FROM s WINDOW 2min", {}, ({ aggregates }) => counts.push(aggregates.count));
    field.watchValidation(MINUTES, ({ n }) => scored.push(n));
    await field.complete();
    assert.deepEqual({ ends, counts, scored }, { ends: [1, 2, 3], counts: [2, 4, 4, 2], scored: [2, 4, 6] });
  });

  it("refuses a window whose readings have expired, unless it is told to keep them", async () => {
    const lastHour = async (options) => {
      open(options);
      endsOf(MINUTES);
      field.insert(minutes(1, 20, 40));
      await field.complete();
      return field.raster({ window: "1h" }).finally(() => field.close());
    };
    await assert.rejects(lastHour(), /readings up to 1970-01-01T00:20:00Z have expired: set keep/);
    assert.equal((await lastHour({ keep: "1h" })).readings, 6);
  });

  for (const [what, keep, interval, [least, most]] of [
    ["about an hour", undefined, 5, [60, 65]],
    ["what it is told to keep", 3 * HOUR, 5, [180, 190]],
    ["the window that hourly sensors need", undefined, 60, [240, 300]],
  ]) {
    it(`holds ${what} on the live clock while nothing is watched`, async () => {
      const live = testEngine(REGION, { keep });
      for (let minute = 0; minute <= 480; minute++) {
        live.setTime(minute * MINUTE);
        if (minute % interval === 0) live.insert(minutes(minute));
        // Readings expire once they are sealed.
        if (minute === 479) await live.evaluate({});
      }
      const held = (live.engine.index.count / 2) * interval;
      assert.ok(held >= least && held <= most, `${held} minutes`);
      await live.close();
    });
  }

  it("calls a watch no more once it is stopped, and leaves a later one alone", async () => {
    open();
    const [first, stop] = endsOf(MINUTES);
    field.insert(minutes(1, 2));
    // Its first window is now on the thread.
    await new Promise(setImmediate);
    stop();
    const [second] = endsOf(MINUTES);
    stop();
    await field.complete();
    assert.deepEqual([first, second], [[], [1, 2]]);
  });

  it("goes on after a window that fails, and does not call the replay complete unless onError was told", async () => {
    const [seen, errors] = [[], []];
    const write = ({ end }) => (end === MINUTE ? Promise.reject(new Error("disk full")) : seen.push(end / MINUTE));
    const stop = open().watch(MINUTES, write, ({ message }) => errors.push(message));
    field.insert(minutes(1, 2));
    await field.complete();
    assert.deepEqual([seen, errors], [[2], ["disk full"]]);
    stop();

    field.watch(MINUTES, write);
    field.insert(minutes(1, 2));
    const warned = once(process, "warning");
    await assert.rejects(field.complete(), /disk full/);
    assert.equal((await warned)[0].message, "disk full");
  });

  it("names a setting that it does not know, a bad end, and a field that is closed", async () => {
    assert.throws(() => open({ window: "1h" }), /window: is not a setting here; expected bounds/);
    open().insert(minutes(1));
    await assert.rejects(field.raster({ windw: "1h" }), /windw: is not a setting here/);
    await assert.rejects(field.raster({}, "noon"), /end must be a Date/);
    assert.throws(() => field.insert("x,y,value"), /createReader/);
    await field.close();
    assert.throws(() => field.insert(minutes(2)), /the field is closed/);
  });

  it("lets a program end that has stopped its live watch and has not closed the field", () => {
    const program = `
      const { SpatialField } = require(${JSON.stringify(join(import.meta.dirname, "../.."))});
      const field = new SpatialField(${JSON.stringify({ ...REGION, lateness: 0 })});
      field.insert({ time: Date.now(), x: 1, y: 1, value: 7 });
      const stop = field.watch({ window: "1h", slide: "10ms" }, ({ readings }) => {
        if (readings) stop(), field.probe({ x: 2, y: 0 }).then(({ probes }) => console.log(probes[0].value));
      });`;
    const { status, stdout, stderr } = spawnSync(process.execPath, ["-e", program], {
      encoding: "utf8",
      timeout: 15_000,
    });
    assert.deepEqual([status, stdout], [0, "7\n"], stderr);
  });
});
