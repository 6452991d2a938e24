import assert from "node:assert/strict";
import { faultOf } from "../../dist/lib/expression/tree.js";
import { planQuery, regionsOf } from "../../dist/lib/query/plan.js";
import { answerer } from "../../dist/lib/query/stream-query.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { querySettings } from "../../dist/lib/settings/query.js";
import { streamQuerySettings } from "../../dist/lib/settings/stream-query.js";
import { testEngine, valuesOf } from "../support/engine.mjs";
import { box, named, polygon } from "../support/shapes.mjs";

const shapes = named({ West: polygon(box(0, 0, 2, 1)), "Mid town": polygon(box(1, 0, 3, 1)) });
const regions = regionsOf(parseSettings(streamQuerySettings, { regions: shapes }).regions);
const RASTER = "SELECT RASTER(val, loc) FROM sensors";

async function ask(text) {
  const field = testEngine({ extent: [0, 0, 4, 1], cell: 1, clock: "replay" });
  const pm = [10, 20, 30, 40].map((value, i) => ({
    id: `s${i % 3}`,
    sensorType: "PM2.5",
    time: 1000,
    x: i + 0.5,
    y: 0.5,
    value,
  }));
  field.insert([...pm, { sensorType: "noise", time: 1000, x: 0.5, y: 0.5, value: 99 }]);
  const plan = planQuery(text, regions);
  const { raster, aggregates } = await field.engine.withWindow(plan.settings, 1000, answerer(field.engine, plan));
  return aggregates ?? valuesOf(raster);
}

describe("the query language", () => {
  for (const [text, options] of [
    [
      "select raster(s.val, s.loc, ST-IDW) as r from sensors as s window 5min slide 1min;",
      { window: "5min", slide: "1min" },
    ],
    [`${RASTER} [RANGE 5 minutes SLIDE 30 s] -- as in CQL`, { window: "5min", slide: "30s" }],
    [`${RASTER} WINDOW(RANGE 2h, SLIDE 1h)`, { window: "2h", slide: "1h" }],
    [
      `${RASTER} WINDOW RANGE 2h K all RADIUS 1.5km POWER 3 CENTER middle FRAMES 4`,
      { window: "2h", k: "all", radius: 1500, power: 3, centre: "middle", frames: 4 },
    ],
    [
      `${RASTER} WHERE type = 'a b' WITH anisotropy = 5min=1km, bands = 'age,distance', whole_window = true`,
      { sensorType: "a b", anisotropy: "5min=1km", bands: "distance,age", wholeWindow: true },
    ],
    ["SELECT RASTER(value, location, nearest, radius = 20) FROM sensors", { method: "nearest", radius: 20 }],
  ]) {
    it(`gives the wired settings for ${text}`, () =>
      assert.deepEqual(planQuery(text, regions).settings, parseSettings(querySettings, options)));
  }

  for (const [rest, expected] of [
    ["", [10, 20, 30, 40]],
    ["AND val > 15 AND id != s0", [20, 20, 30, 30]],
    ["AND INSIDE(@west, loc)", [10, 20, NaN, NaN]],
    ["AND (INSIDE(@West, loc) OR INSIDE(loc, @'Mid town'))", [10, 20, 30, NaN]],
    ["AND INSIDE(@West) AND NOT INSIDE(@'Mid town')", [10, NaN, NaN, NaN]],
    // A reading may pass without being inside, so nothing is masked.
    ["AND (INSIDE(@West) OR val = 40)", [10, 20, 20, 40]],
    ["AND val < 15 RESOLUTION 2", [10, 10]],
  ]) {
    it(`filters and masks: ${rest || "the type alone"}`, async () => {
      const values = await ask(`${RASTER} K 1 WHERE sensor_type=PM2.5 ${rest}`);
      assert.deepEqual(values, expected);
    });
  }

  it("gives aggregates, with null for a window without readings", async () => {
    const select =
      "SELECT MIN(val), MAX(val) AS top, AVG(val), SUM(val), COUNT(*), COUNT(DISTINCT id) FROM sensors WHERE type = PM2.5";
    assert.deepEqual(await ask(select), { min: 10, top: 40, avg: 25, sum: 100, count: 4, sensors: 3 });
    assert.deepEqual(await ask(`${select} AND val > 99`), {
      min: null,
      top: null,
      avg: null,
      sum: null,
      count: 0,
      sensors: 0,
    });
    await assert.rejects(ask("SELECT AVG(val) FROM sensors"), /several types/);
  });

  it("finds a region however its accents are stored", () => {
    const source = "south.geojson";
    const { settings } = planQuery(`${RASTER} WHERE INSIDE(@SÜD)`, regionsOf([{ name: "Su\u0308d", source }]));
    assert.equal(settings.mask.shape, source);
  });

  for (const [text, line, column, message] of [
    ["SELEKT x", 1, 1, /^expected "select", but found "SELEKT"$/],
    ["SELECT RASTER(val loc) FROM s", 1, 19, /^expected ",", but found "loc"$/],
    ["SELECT RASTER(val, loc) FROM WINDOW 5min", 1, 30, /expected a stream such as sensors/],
    [`${RASTER}\nWINDOW 5min SLID 1min`, 2, 13, /^expected WHERE, WINDOW, SLIDE, .* but found "SLID"$/],
    [`${RASTER}\nWINDOW SLIDE 1min`, 2, 8, /its value, but found "SLIDE"$/],
    [`${RASTER}\nWINDOW 5`, 2, 8, /^window must be a duration with its unit/],
    [`${RASTER}\nK 4 K 5`, 2, 5, /already set/],
    ["SELECT RASTER(val, loc, spline) FROM s", 1, 25, /^method must be one of idw/],
    [`${RASTER}\nWHERE val >`, 2, 12, /^expected a value, but the text ends$/],
    [`${RASTER}\nWHERE INSIDE(@Japan, loc)`, 2, 14, /^unknown region @Japan; expected @West or @'Mid town'$/],
    [`${RASTER}\nWHERE INSIDE(West, loc)`, 2, 14, /a region such as @Japan/],
    [`${RASTER}\nWHERE type = a OR type = b`, 2, 7, /never blends types/],
    [`${RASTER}\nWHERE type IN (a, b)`, 2, 7, /never blends types/],
    ["SELECT MAX(val) FROM s GROUP BY id", 1, 24, /but found "GROUP"/],
    ["SELECT MAX(val), MAX(val) FROM s", 1, 18, /rename one with AS/],
    ["SELECT MAX(val), RASTER(val, loc) FROM s", 1, 18, /one raster, or else aggregates/],
    ["SELECT MAX(val) FROM s FRAMES 2", 1, 24, /only for RASTER/],
    [`${RASTER} WHERE${"\n(((((((((( -- ))))))))))".repeat(500)}`, 5, 3, /nested deeper than the limit of 32/],
    [`${RASTER} constructor 1`, 1, 38, /but found "constructor"/],
  ]) {
    it(`places the fault in ${JSON.stringify(text.replace(RASTER, "…").slice(0, 60))}`, () => {
      const fault = faultOf(() => planQuery(text, regions));
      assert.match(fault.message, message);
      assert.deepEqual([fault.line, fault.column], [line, column]);
    });
  }
});
