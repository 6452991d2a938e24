import assert from "node:assert/strict";
import { framesOn, MINUTE, reportOn, stations } from "../support/network.mjs";
import { assertSameBytes, END } from "../support/scenes.mjs";

const CHECK = { window: "10min", check: true };
const sound = stations({ count: 80, minutes: 10 });
const [victim] = sound;
const minuteOf = ({ time }) => (time - END) / MINUTE;
const away = ({ x, y }) => Math.hypot(x - victim.x, y - victim.y);
/** The victim first. */
const byDistance = sound
  .slice(0, 80)
  .sort((a, b) => away(a) - away(b))
  .map(({ id }) => id);

const changed = (count, change, readings = sound) =>
  readings.map((r) => (byDistance.slice(0, count).includes(r.id) ? { ...r, value: change(r) } : r));
const spike =
  (size, minute = 5) =>
  (reading) =>
    reading.value + (minuteOf(reading) === minute ? size : 0);
const flagsOf = async (readings) => (await reportOn(readings, CHECK)).flagged.map(({ id, reason }) => [id, reason]);

describe("the sensor check", () => {
  it("is off by default, and changes no cell", async () => {
    const readings = changed(1, spike(200));
    const [[plain], [checked]] = [await framesOn(readings, { window: "10min" }), await framesOn(readings, CHECK)];
    assert.equal(plain.sensors.flagged, undefined);
    assert.equal((await reportOn(readings, { window: "10min" })).flagged, undefined);
    assertSameBytes(checked, plain);
  });

  it("flags nothing in a sound network, or in one that is constant or coarse", async () => {
    for (const valueOf of [(value) => value, () => 20, (value) => Math.round(value / 30)])
      assert.deepEqual(await flagsOf(sound.map((reading) => ({ ...reading, value: valueOf(reading.value) }))), []);
  });

  it("flags a lone spike or dip at any time, and gives the reading", async () => {
    for (const [size, minute] of [
      [100, 1],
      [-100, 5],
      [100, 10],
    ]) {
      const { flagged } = await reportOn(changed(1, spike(size, minute)), CHECK);
      const truth = sound.find((reading) => reading.id === victim.id && minuteOf(reading) === minute);
      const expected = flagged[0]?.expected;
      assert.deepEqual(flagged, [{ ...truth, value: truth.value + size, reason: "spike", expected }]);
      assert.ok(Math.abs(expected - truth.value) < 6, `${expected} for ${truth.value}`);
    }
  });

  it("flags a spike among sensors that agree exactly", async () => {
    for (const valueOf of [() => 0, (value) => Math.round(value / 30)]) {
      const coarse = sound.map((reading) => ({ ...reading, value: valueOf(reading.value) }));
      assert.deepEqual(await flagsOf(changed(1, spike(10), coarse)), [[victim.id, "spike"]]);
    }
  });

  it("flags a sensor that has been stuck for six readings, and not for five", async () => {
    const stuckFrom = (minute) => changed(1, (reading) => (minuteOf(reading) >= minute ? 60 : reading.value));
    assert.deepEqual(await flagsOf(stuckFrom(5)), [[victim.id, "stuck"]]);
    assert.deepEqual(await flagsOf(stuckFrom(6)), []);
  });

  it("does not flag a rise that neighbours share, wherever it is", async () => {
    for (const count of [2, 3, 5, 20, 80]) assert.deepEqual(await flagsOf(changed(count, spike(200))), [], `${count}`);
    for (const middle of sound.slice(0, 20)) {
      const distance = ({ x, y }) => Math.hypot(x - middle.x, y - middle.y);
      const reach = sound
        .slice(0, 80)
        .map(distance)
        .sort((a, b) => a - b)[2];
      const readings = sound.map((r) => (distance(r) <= reach ? { ...r, value: spike(200)(r) } : r));
      assert.deepEqual(await flagsOf(readings), [], middle.id);
    }
  });

  it("does not flag a rise that a sensor in a town shares with one outside it", async () => {
    const town = stations({ count: 20 }).map((reading) => ({ ...reading, x: reading.x / 20, y: reading.y / 20 }));
    const outside = { ...town[0], id: "outside", x: 900, y: 900, value: 250 };
    const edge = town.reduce((a, b) => (a.x + a.y > b.x + b.y ? a : b));
    edge.value = 250;
    assert.deepEqual(await flagsOf(town), [[edge.id, "spike"]]);
    assert.deepEqual(await flagsOf([...town, outside]), []);
  });

  it("does not flag the peak of a plume", async () => {
    const plume = (reading) => spike(300 / (1 + byDistance.indexOf(reading.id)) ** 1.5)(reading);
    assert.deepEqual(await flagsOf(changed(6, plume)), []);
  });

  it("waits for the neighbours of the first sensor to report a rise", async () => {
    const early = changed(1, spike(200, 10)).filter((reading) => minuteOf(reading) < 10 || reading.id === victim.id);
    assert.deepEqual(await flagsOf(early), []);
  });

  it("marks the suspect's dot, also in a sampled network and without ids", async () => {
    for (const [dots, id] of [
      [5000, victim.id],
      [1, victim.id],
      [5000, ""],
      [1, ""],
    ]) {
      const readings = changed(1, spike(200)).map((reading) => (id ? reading : { ...reading, id: undefined }));
      const [{ sensors }] = await framesOn(readings, { ...CHECK, dots });
      const placeOf = (dot) => [0, 8].map((offset) => sensors.rows.readDoubleLE(32 * dot + offset));
      assert.deepEqual(
        sensors.flagged.map((dot) => [sensors.ids[dot], ...placeOf(dot)]),
        [[id, victim.x, victim.y]],
      );
      assert.ok(dots === 1 ? sensors.ids.length <= 2 : sensors.ids.length === 80);
    }
  });
});
