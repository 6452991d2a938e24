import assert from "node:assert/strict";
import fc from "fast-check";
import { decodeBatch, encodeBatch } from "../../dist/lib/formats/batch-codec.js";
import { InputError } from "../../dist/lib/model/errors.js";
import { readingAt } from "../../dist/lib/model/reading.js";

const batches = fc.nat(6).chain((count) => {
  const column = (...kinds) => fc.oneof(...kinds.map((kind) => fc.array(kind, { minLength: count, maxLength: count })));
  const numbers = column(...[fc.double(), fc.float(), fc.integer(), fc.constant(0.1)].map((n) => n.map((v) => v + 0)));
  const text = fc.string({ unit: "grapheme" });
  return fc.record({
    ...{ count: fc.constant(count), geographic: fc.boolean(), x: numbers, y: numbers, time: numbers, value: numbers },
    id: fc.option(column(fc.nat(), fc.oneof(text, fc.nat(), fc.constant(undefined))), { nil: undefined }),
    sensorType: fc.option(text, { nil: undefined }),
    hold: fc.constantFrom(undefined, 1.5),
  });
});
const contentOf = (batch) => [batch.hold, Array.from({ length: batch.count }, (_, i) => readingAt(batch, i))];

describe("the batch codec", () => {
  it("gives back every batch exactly", () => {
    const roundTrip = (batch) => assert.deepEqual(contentOf(decodeBatch(encodeBatch(batch))), contentOf(batch));
    fc.assert(fc.property(batches, roundTrip), { seed: 1, numRuns: 500 });
  });

  it("stores a column no wider than it needs", () => {
    const column = (make) => Array.from({ length: 1000 }, (_, i) => make(i));
    const [x, y, time, value, id] = [(i) => i / 3, (i) => i / 4, () => 1.7e12, (i) => i, (i) => i].map(column);
    assert.equal(encodeBatch({ count: 1000, geographic: false, x, y, time, value, id }).length, 30 + 20 * 1000);
  });

  it("refuses bytes that are cut short or run on", () => {
    const pair = [1, 2];
    const bytes = encodeBatch({ count: 2, geographic: true, x: pair, y: pair, time: pair, value: pair, id: ["a", 1] });
    for (let end = 0; end < bytes.length; end++) assert.throws(() => decodeBatch(bytes.subarray(0, end)), InputError);
    assert.throws(() => decodeBatch(Buffer.concat([bytes, Buffer.of(0)])), /bytes follow/);
  });
});
