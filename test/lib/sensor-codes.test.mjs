import assert from "node:assert/strict";
import { SensorCodes } from "../../dist/lib/index/sensor-codes.js";

describe("sensor codes", () => {
  it("keep numbered sensors apart when a forgotten one's code is used again", () => {
    const codes = new SensorCodes();
    const ids = [0, 1, 2, 3, 900_000_000];
    for (const id of [...ids, ...ids]) codes.codeOf(id, id === 2 ? 100 : 1);
    codes.sweep(0, () => 50);
    assert.equal(codes.size, 1);
    const later = ["a", "b", "c", "d", ...ids.map(String), ...ids];
    assert.deepEqual(
      later.map((id) => codes.idOf(codes.codeOf(id, 200))),
      later.map(String),
    );
    assert.equal(codes.size, 9);
  });
});
