import assert from "node:assert/strict";
import { toBatches } from "../../dist/lib/model/reading.js";
import { Site } from "../support/durable.mjs";
import { randomFrom } from "../support/engine.mjs";

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const NOON = Date.UTC(2026, 0, 1, 12);
const QUERY = { window: "10min", slide: "1min", repeats: "all" };

describe("readings that are relayed to a live index", () => {
  let site;
  const random = randomFrom(10);
  const at = (time, id = `s${time}`) => ({ id, time, lon: 13 + random(), lat: 52 + random(), value: random() });
  const relay = (readings, arrival = site.now) => toBatches(readings).flatMap((b) => site.engine.relay(b, arrival));
  const summary = ({ rasters }) => rasters.map(({ end, readings }) => [(end - NOON) / MINUTE, readings]);

  beforeEach(async () => {
    site = new Site({ bounds: "13,52,14,53", size: 8 }, { now: NOON + 30 * SECOND });
    await site.pass();
  });
  afterEach(() => site.close());

  it("are in no map during a pause, and then all in the newest window, back to its start", async () => {
    site.engine.setPaused(true);
    const query = site.watch(QUERY);
    site.insert([at(NOON)]);
    await site.pass(3 * MINUTE);
    assert.deepEqual(relay([at(NOON - HOUR), at(NOON - 7 * MINUTE + 1), at(NOON + MINUTE)]), []);
    await site.pass();
    assert.deepEqual(summary(query), []);
    site.engine.setPaused(false);
    await site.pass();
    await site.pass(MINUTE);
    assert.deepEqual(summary(query), [
      [3, 3],
      [4, 2],
    ]);
    assert.equal(query.query.skipped, 0);
    assert.equal(relay([at(NOON - HOUR)])[0].code, "too-old");
  });

  it("repeat no map after a pause that passed over none", async () => {
    const query = site.watch(QUERY);
    relay([at(NOON)]);
    await site.pass(MINUTE);
    site.engine.setPaused(true);
    await site.pass(SECOND);
    site.engine.setPaused(false);
    await site.pass();
    assert.deepEqual(summary(query), [[1, 1]]);
  });

  it("are waited for by whoever asks for a window during a pause", async () => {
    const query = site.watch(QUERY);
    site.engine.setPaused(true);
    site.engine.request(query.query);
    const frame = site.frame(QUERY);
    await site.pass();
    relay([at(NOON + SECOND), at(NOON + 2 * SECOND)]);
    site.engine.setPaused(false);
    await site.pass();
    assert.deepEqual([summary(query), (await frame).readings], [[[0.5, 2]], 2]);
  });

  it("expire during a long pause", async () => {
    site.watch(QUERY);
    relay([at(NOON)]);
    await site.pass(MINUTE);
    site.engine.setPaused(true);
    await site.pass(HOUR);
    assert.equal(site.engine.health.held, 0);
  });

  it("do not pass for a slow feed when they are a backlog", async () => {
    site.engine.setPaused(true);
    const { query } = site.watch({});
    for (let time = NOON - HOUR; time <= NOON; time += MINUTE) relay([at(time, "a"), at(time, "b")], time);
    site.engine.setPaused(false);
    await site.pass(MINUTE);
    assert.equal(query.window, 5 * MINUTE);
  });

  it("keep their bookmark while they are in memory, and never reach the pane log", async () => {
    await site.deploy({ persist: false });
    await site.pass();
    relay([at(NOON)]);
    site.index.bookmarks.set("stream", "1-0");
    await site.deploy({ persist: true, crs: "EPSG:3035" });
    assert.deepEqual([(await site.frame(QUERY)).readings, site.index.bookmarks.size], [1, 1]);
    relay([at(NOON + 1)]);
    site.insert([at(NOON + 2)]);
    await site.deploy({ size: 9 });
    assert.deepEqual([(await site.frame(QUERY)).readings, site.index.bookmarks.size], [1, 0]);
  });
});
