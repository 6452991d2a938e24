import assert from "node:assert/strict";
import { deserialize } from "node:v8";
import fc from "fast-check";
import { pack, perform } from "../../dist/lib/distribute/parcel.js";
import { inline, testEngine } from "../support/engine.mjs";
import { assertSameBytes, END, LAYOUTS, scene } from "../support/scenes.mjs";

/** The frames of one scene, from the whole snapshot and from parcels. */
async function bothWays(readings, query, { side, hold }) {
  const parcels = [];
  const run = async (job, order) => {
    if (job !== "tile") return inline.run(job, order);
    parcels.push(pack(order));
    return deserialize(perform(parcels.at(-1).bytes));
  };
  const rasters = [];
  for (const executor of [inline, { ...inline, run }]) {
    const field = testEngine({ extent: [0, 0, side, side], cell: 1, clock: "replay" }, { executor });
    field.insert(readings, { hold });
    rasters.push(await field.evaluate({ window: "40s", ...query }, END));
    await field.close();
  }
  assertSameBytes(rasters[1], rasters[0]);
  return parcels;
}

const triangle = { type: "Polygon", coordinates: [JSON.parse("[[3, 2], [60, 9], [20, 55], [3, 2]]")] };

describe("a tile's parcel", () => {
  it("gives the bytes that the whole snapshot gives", () =>
    fc.assert(
      fc.asyncProperty(
        fc.record({
          layout: fc.constantFrom(...Object.keys(LAYOUTS)),
          count: fc.constantFrom(1, 5, 80, 1500),
          side: fc.constantFrom(40, 72),
          seed: fc.integer({ min: 1, max: 2 ** 30 }),
          ids: fc.constantFrom(0, 4, 200),
          hold: fc.constantFrom(undefined, undefined, 50_000),
        }),
        fc.record({
          method: fc.constantFrom("idw", "idw", "nearest", "kriging"),
          k: fc.constantFrom(1, 4, 12, "all"),
          radius: fc.constantFrom("", "", 1.5, 9, 50),
          repeats: fc.constantFrom("nearest", "all"),
          anisotropy: fc.constantFrom("", 0.05, 1000),
          centre: fc.constantFrom("end", "middle"),
          frames: fc.constantFrom(1, 1, 2),
          mask: fc.constantFrom("", "", triangle),
          where: fc.constantFrom("", "", "value < 70 AND id != 's1'"),
        }),
        async (data, query) => {
          const kriging = query.method === "kriging";
          const own = kriging && { k: query.k === "all" ? 20 : query.k, variogram: "exponential,400,30,10" };
          await bothWays(scene(data), { ...query, ...own, bands: `distance,age${kriging ? ",sd" : ""}` }, data);
        },
      ),
      { seed: 10, numRuns: 120 * Number(process.env.RUNS ?? 1) },
    )).timeout(0);

  it("holds a small part of a dense window", async () => {
    const parcels = await bothWays(scene({ count: 60_000, side: 256, ids: 0 }), { window: "1min" }, { side: 256 });
    assert.equal(parcels.length, 16);
    for (const { readings } of parcels) assert.ok(readings > 0 && readings < 60_000 / 16, `${readings} readings`);
  });

  it("holds more readings than one subpane does, if the tile needs them", async () => {
    const readings = scene({ count: 40_000, side: 4, ids: 0 });
    const [parcel] = await bothWays(readings, { k: "all", window: "1min" }, { side: 4 });
    assert.equal(parcel.readings, 40_000);
  });

  it("has an id that changes with what the tile needs, and with nothing else", async () => {
    const readings = scene({ count: 2000, side: 128, ids: 0 });
    const idsOf = async (readings, query) => (await bothWays(readings, query, { side: 128 })).map(({ id }) => id);
    const before = await idsOf(readings, {});
    assert.equal(new Set(before).size, 16);
    assert.deepEqual(await idsOf(readings, {}), before);
    assert.ok((await idsOf(readings, { power: 3 })).every((id) => !before.includes(id)));
    const after = await idsOf([...readings, { x: 1, y: 127, time: END, value: 5 }], {});
    assert.notEqual(after[0], before[0]);
    assert.equal(after[15], before[15]);
  });
});
