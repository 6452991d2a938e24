import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { mock } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { toBatches } from "../../dist/lib/model/reading.js";
import { Site } from "../support/durable.mjs";
import { assertCells, randomFrom, valuesOf } from "../support/engine.mjs";
import { until } from "../support/wait.mjs";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const T0 = Date.UTC(2024, 0, 1, 10);
const plan = { extent: "0,0,2,1", cell: 1 };
const reading = (id, after, value = 1) => ({ id, time: T0 + after, x: id === "b" ? 1.5 : 0.5, y: 0.5, value });
const minutes = ({ rasters }) => rasters.map(({ end }) => (end - T0) / MINUTE);
const codes = (rejects) => rejects.map(({ code }) => code);

function scatter(count, span, seed = 1) {
  const random = randomFrom(seed);
  const at = (i) => ({ id: `s${i % 50}`, time: T0 - random() * span, lon: 13 + random(), lat: 52 + random() });
  return Array.from({ length: count }, (_, i) => ({ ...at(i), value: random() }));
}

describe("an index", () => {
  const sites = [];
  const open = (options, more) => sites[sites.push(new Site(options, { now: T0 + 3 * SECOND, ...more })) - 1];
  afterEach(() => Promise.all(sites.splice(0).map((site) => site.close())));

  for (const [event, disk] of [
    ["deploy", true],
    ["deploy", false],
    ["restart", true],
  ]) {
    describe(`through a ${event} ${disk ? "with" : "without"} a disk`, () => {
      const day = { window: "24h", slide: "1min" };

      for (const changes of [{}, { size: 9 }, { bounds: "13.2,52,14.5,53" }, { crs: "EPSG:3035" }]) {
        it(`gives the maps of an undisturbed run, with the edit ${JSON.stringify(changes)}`, async () => {
          const region = { bounds: "13,52,14,53", size: 6 };
          const both = [open(region, { disk }), open({ ...region, ...changes })];
          const [, calm] = both.map((site) => site.watch(day));
          for (const site of both) {
            site.insert(scatter(5000, 23 * HOUR));
            site.insert(scatter(3, HOUR, 2), { hold: 2 * DAY });
            await site.pass(MINUTE);
          }
          await both[0][event](changes);
          const { rasters } = both[0].watch(day);
          await both[0].pass();
          for (const step of [MINUTE, 30 * HOUR]) for (const site of both) await site.pass(step);
          assert.deepEqual(
            rasters.map(({ readings }) => readings),
            [5006, 5006, 3],
          );
          // Without the log, readings reach another plane by way of degrees.
          if (disk || !changes.crs) assert.deepEqual(rasters, calm.rasters);
          else rasters.forEach((frame, i) => assertCells(valuesOf(frame), valuesOf(calm.rasters[i])));
        });
      }

      it("keeps a long window for a query that starts late, beside a short one", async () => {
        const site = open(plan, { disk });
        site.watch(day);
        site.insert([reading("a", -20 * HOUR)]);
        await site[event]();
        site.watch({ window: "1min" });
        await site.pass(9 * MINUTE);
        const late = site.watch(day);
        await site.pass();
        assert.equal(late.rasters.at(-1).readings, 1);
      });

      it("maps the window that closed meanwhile, once", async () => {
        const site = open(plan, { disk });
        site.watch({ window: "1min" });
        site.insert([reading("a", SECOND)]);
        await site[event]({}, () => ((site.now += 90 * SECOND), (site.uptime += 90 * SECOND)));
        const seen = site.watch({ window: "1min" });
        await site.pass();
        assert.deepEqual([minutes(seen), seen.rasters[0].readings, seen.query.skipped], [[1], 1, 0]);
      });

      it("keeps the window of hourly sensors until they have reported again", async () => {
        const site = open(plan, { disk });
        site.watch({});
        site.insert([-3, -2, -1, 0].map((hour) => reading("a", hour * HOUR)));
        await site[event]();
        const seen = site.watch({});
        for (let minute = 10; minute <= 300; minute += 10) {
          await site.pass(10 * MINUTE);
          if (minute % 60 === 0) site.insert([reading("a", minute * MINUTE)]);
          assert.equal(seen.query.window, 4 * HOUR);
        }
        assert.equal(seen.rasters[0].readings, 4);
      });
    });
  }

  it("keeps readings' places on Earth in a log that was switched on after they came", async () => {
    const region = { bounds: "13,52,14,53", size: 6 };
    const [site, calm] = [open({ ...region, persist: false }), open({ ...region, crs: "EPSG:3035" })];
    for (const each of [site, calm]) each.insert(scatter(200, 30 * MINUTE));
    await site.deploy({ persist: true });
    await site.pass();
    await site.restart({ crs: "EPSG:3035" });
    assertCells(valuesOf(await site.frame({ window: "1h" })), valuesOf(await calm.frame({ window: "1h" })));
  });

  it("takes neither restored readings, nor the time it was down, nor a backlog for slow sensors", async () => {
    const site = open(plan);
    site.watch({});
    site.watch({ window: "24h" });
    site.insert([-20, -10, 0].map((second) => reading("a", second * SECOND)));
    await site.restart({}, () => (site.now += 2 * HOUR));
    const seen = site.watch({});
    await site.pass();
    for (let after = HOUR; after <= 2 * HOUR; after += 10 * SECOND) {
      site.insert([reading("a", after)]);
      assert.equal(seen.query.window, 5 * MINUTE);
    }
    await site.pass(MINUTE);
    assert.equal(seen.query.window, 5 * MINUTE);
  });

  it("counts a backlog in the windows still open, and rejects the rest whole", async () => {
    const site = open(plan);
    const seen = site.watch({});
    for (const second of [-10, 0]) site.insert([reading("a", second * SECOND)]);
    await site.pass(20 * MINUTE);
    const backlog = Array.from({ length: 120 }, (_, i) => reading("a", (i + 1) * 10 * SECOND));
    const rejects = backlog.flatMap((one) => site.insert([one, one]).slice(1));
    assert.deepEqual(
      rejects.map((reject) => reject.reading),
      backlog.slice(0, 90),
    );
    await site.pass(MINUTE);
    assert.equal(seen.rasters.at(-1).readings, 24);
  });

  it("begins to write a reading to its log within a second", async () => {
    mock.timers.enable({ apis: ["setInterval"] });
    try {
      const site = open(plan);
      site.insert([reading("a", 0)]);
      await site.pass();
      mock.timers.tick(SECOND / 2);
      await until(() => existsSync(site.path) && site.files().some((path) => statSync(path).size > 50));
    } finally {
      mock.timers.reset();
    }
  });

  it("gets back the readings that a mistyped region left out", async () => {
    const site = open({ bounds: "13,52,14,53", size: 4 });
    site.insert(scatter(100, MINUTE));
    await site.deploy({ bounds: "31,52,32,53" });
    assert.equal((await site.frame({ window: "1h" })).readings, 0);
    await assert.rejects(site.deploy({ crs: "EPSG:1" }), /crs/);
    await site.deploy({ bounds: "13,52,14,53", crs: "" });
    assert.equal((await site.frame({ window: "1h" })).readings, 100);
    assert.match(site.warnings[0], /^100 readings were not restored.*outside/);
  });

  it("lets go of a window that was shortened, after time to undo that", async () => {
    const site = open(plan);
    const long = site.watch({ window: "24h" });
    site.insert([reading("a", -HOUR)]);
    long.stop();
    site.watch({ window: "1min" });
    await site.pass(9 * MINUTE);
    assert.equal(site.engine.health.held, 1);
    await site.pass(HOUR);
    assert.equal(site.engine.health.held, 0);
  });

  it("changes the panes of a large index without moving, losing or doubling a reading", async () => {
    const site = open({ bounds: "13,52,14,53", size: 2 }, { disk: false });
    const readings = scatter(40_000, 10 * MINUTE);
    let query = site.watch({ window: "20min" });
    site.insert(readings);
    for (const window of ["30d", "15min"]) {
      query.stop();
      query = site.watch({ window });
      await site.pass(SECOND);
      site.insert([...readings, { ...readings[0], time: site.now }]);
    }
    assert.equal((await site.frame({ window: "15min" })).readings, 40_002);
  });

  describe("whose wall clock jumps", () => {
    for (const [wrong, offset] of [
      ["1970", -T0],
      ["2099", 75 * 365 * DAY],
    ]) {
      it(`loses nothing by booting in ${wrong}, even twice`, async () => {
        const site = open(plan);
        site.watch({ window: "24h" });
        site.insert([reading("a", -HOUR)]);
        await site.restart({}, () => (site.now += offset));
        await site.pass(5 * MINUTE);
        await site.restart();
        const seen = site.watch({ window: "24h" });
        await site.pass(5 * MINUTE);
        seen.rasters.length = 0;
        site.now -= offset;
        await site.pass();
        await site.pass(MINUTE);
        assert.deepEqual([minutes(seen).at(-1), seen.rasters.at(-1).readings], [11, 1]);
        assert.ok(seen.rasters.length <= 2);
        assert.equal(seen.query.skipped, 4);
      });
    }

    it("believes a jump after a window's time, and does not take it for the sensors' interval", async () => {
      const site = open(plan);
      const seen = site.watch({});
      for (const second of [-10, 0]) site.insert([reading("a", second * SECOND)]);
      await site.pass(MINUTE);
      site.now += 30 * DAY;
      site.insert([reading("a", 30 * DAY + MINUTE)]);
      await site.pass(MINUTE);
      assert.deepEqual([seen.query.window, site.engine.health.held], [5 * MINUTE, 3]);
      site.insert([reading("a", 30 * DAY + 2 * MINUTE)]);
      await site.pass(4 * MINUTE);
      assert.equal(site.engine.health.held, 1);
    });
  });

  describe("on the replay clock", () => {
    const replay = { ...plan, clock: "replay" };
    const recording = (length) => Array.from({ length }, (_, minute) => reading("a", minute * MINUTE, minute));

    for (const changes of [{}, { cell: 0.5 }]) {
      it(`loses no window to a deploy in mid-replay, with the edit ${JSON.stringify(changes)}`, async () => {
        const site = open(replay);
        const before = site.watch({ window: "1min" }, () => sleep(2));
        site.insert(recording(200));
        void site.engine.complete();
        site.engine.offer(toBatches(recording(3)));
        await sleep(20);
        await site.deploy(changes);
        const after = site.watch({ window: "1min" });
        await site.engine.complete();
        const all = [...minutes(before), ...minutes(after)].filter((minute, i, list) => minute !== list[i - 1]);
        assert.deepEqual(all, [...Array(200).keys(), 0, 1, 2]);
        assert.ok(after.rasters.length > 100);
      });
    }

    it("begins anew when a deploy starts the recording over, and is empty after a restart", async () => {
      const site = open(replay);
      site.watch({ window: "1min" });
      site.insert(recording(9));
      await site.pass();
      await site.deploy();
      const seen = site.watch({ window: "1min" });
      assert.deepEqual(site.insert(recording(9)), []);
      await site.pass();
      assert.deepEqual(minutes(seen), [0, 1, 2, 3, 4, 5, 6, 7]);
      await site.restart();
      await site.pass();
      assert.equal(site.engine.health.held, 0);
    });

    it("leaves the live log alone", async () => {
      const site = open(plan);
      site.insert([reading("a", 0)]);
      await site.deploy({ clock: "replay" });
      assert.deepEqual(site.insert([reading("b", -DAY)]), []);
      await site.deploy({ clock: "live" });
      assert.deepEqual((await site.frame({ window: "2d" })).sensors.ids, ["a"]);
    });

    it("gives the same maps when disordered input comes far faster than they are made", async () => {
      const [slow, fast] = [open(replay), open(replay)];
      const seen = [slow, fast].map((site) => site.watch({ window: "3min", slide: "1min" }));
      const late = [];
      fast.engine.on("rejected", (sender, rejects) => late.push([sender, ...codes(rejects)]));
      const messages = recording(500).map((one) =>
        toBatches([one, { ...one, id: "b", x: 1.5, time: one.time - 130 * SECOND }]),
      );
      for (const message of messages) {
        slow.engine.offer(message);
        await slow.pass();
      }
      for (const message of messages) fast.engine.offer(message);
      fast.engine.offer(toBatches([reading("a", 0)]), false, "me");
      assert.ok(fast.engine.health.waiting > 800);
      assert.ok(fast.engine.inlet.bytes <= 2 * 65_536);
      await Promise.all([slow, fast].map(({ engine }) => engine.complete()));
      assert.deepEqual(seen[1].rasters, seen[0].rasters);
      assert.deepEqual([seen[1].rasters.length, late], [504, [["me", "too-old"]]]);
    });

    it("pins no window for input that is in order, and refuses what would pin too many", () => {
      const site = open(replay);
      const { query } = site.watch({ window: "1h", slide: "100ms" });
      for (const one of recording(59)) site.insert([one]);
      assert.equal(site.engine.offer(toBatches([reading("a", 59 * MINUTE)])).length + site.engine.health.waiting, 0);
      assert.ok(query.backlog > 30_000);
      assert.deepEqual(codes(site.insert([reading("b", MINUTE), reading("b", 59 * MINUTE)])), ["overloaded"]);
    });

    it("refuses waiting input past the memory limit", () => {
      const site = open({ ...replay, memory: "1MB" });
      site.watch({ window: "1min" });
      site.insert(recording(100));
      const rejects = recording(20_000).flatMap((one) => site.engine.offer(toBatches([one])));
      assert.deepEqual(new Set(codes(rejects)), new Set(["memory-full"]));
      assert.equal(rejects.length + site.engine.health.waiting, 20_000);
    });
  });

  for (const clock of ["live", "replay"]) {
    it(`refuses readings at its memory limit, and takes them again once there is room (${clock})`, async () => {
      const site = open({ ...plan, clock, memory: "1MB" });
      site.watch({ window: "1min" });
      const crowd = (after, length) => Array.from({ length }, (_, i) => reading(`${after}-${i}`, after));
      const rejects = site.insert(crowd(0, 20_000));
      const { held, memory, memoryLimit } = site.engine.health;
      assert.match(rejects[0].reason, /limit of 1 MB/);
      assert.equal(held + rejects.length, 20_000);
      assert.ok(held > 5000 && memory < 1.1 * memoryLimit);
      if (clock === "replay") site.insert(crowd(3 * MINUTE, 2));
      await site.pass(3 * MINUTE);
      assert.deepEqual(site.insert(crowd(3 * MINUTE, 5000)), []);
    });
  }

  it("refuses an absurd slide or movie by its limit, and takes a window and a slide with a tiny common divisor", async () => {
    const site = open(plan);
    assert.throws(() => site.watch({ window: "30d", slide: "1ms" }), /slide: 1ms on a window of 30d.*10,000,000/);
    assert.throws(() => open({ ...plan, cell: "", size: 8192 }).watch({ frames: 9 }), /frames: .*limit is 1,024 MB/);
    const seen = site.watch({ window: "86400001ms", slide: "60s" });
    site.insert([reading("a", 0)]);
    await site.pass(MINUTE);
    assert.equal(seen.rasters[0].readings, 1);
  });

  it("takes at most 64 bytes a reading in the window, and no more over 1,000 slides", async () => {
    const site = open({ extent: "0,0,100,100", size: 1 }, { disk: false });
    const { rasters } = site.watch({ window: "32s", slide: "4s", dots: 0, k: 1 });
    const random = randomFrom(4);
    const column = (make) => Float64Array.from({ length: 1000 }, make);
    const [x, y, id] = [() => random() * 100, () => random() * 100, (_, i) => i].map(column);
    const perReading = [];
    for (let slide = 0; slide < 1000; slide++) {
      site.engine.insert([{ count: 1000, x, y, id, value: x, time: column(() => site.now - 4000 * random()) }]);
      await site.pass(4 * SECOND);
      perReading.push(site.engine.index.bytes / rasters.pop().readings);
    }
    assert.ok(Math.max(...perReading.slice(20)) <= 64, `${Math.max(...perReading.slice(20))} bytes a reading`);
  });
});
