import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Backlog, BACKLOG_LIMITS, roomToWrite } from "../../dist/lib/formats/backlog.js";
import { frameOn, planGrid } from "../support/frames.mjs";

/** A backlog of slow jobs. Each frame is 4 bytes, and its end is its number. */
function slowBacklog(limits) {
  const backlog = new Backlog({ ...BACKLOG_LIMITS, ...limits });
  const [done, errors] = [[], []];
  const add = (end, more, topic = "") =>
    backlog
      .add(frameOn(planGrid(1, 1), [0], { end, ...more }), topic, () => sleep(2).then(() => done.push(end)))
      .catch((error) => errors.push(error.message));
  return { backlog, add, done, errors };
}

describe("the writer's backlog", () => {
  it("skips the oldest live windows of the stream that is behind", async () => {
    const { backlog, add, done, errors } = slowBacklog({ live: 2 });
    await Promise.all([1, 2, 3, 4, 5, 6].map((end) => add(end, { refresh: 1 }, end === 2 ? "other" : "")));
    assert.deepEqual([done, backlog.lost], [[1, 2, 5, 6], 2]);
    assert.match(errors[0], /skipped the window that ends at 1970-01-01T00:00:00.003Z: .* behind the live clock/);
  });

  it("holds replayed windows up to its limit, and names those that it refuses", async () => {
    const { add, done, errors } = slowBacklog({ live: 1, bytes: 12 });
    await Promise.all([1, 2, 3, 4, 5].map((end) => add(end)));
    assert.deepEqual(done, [1, 2, 3, 4]);
    assert.match(errors.join(), /00.005Z: the node is behind, and holds at most/);
  });

  it("loses nothing from a replay that waits for room", async () => {
    const { backlog, add, done } = slowBacklog({ bytes: 12 });
    const ends = Array.from({ length: 30 }, (_, end) => end);
    for (const end of ends) {
      add(end);
      await roomToWrite();
    }
    await backlog.close();
    assert.deepEqual(done, ends);
  });

  it("says what it leaves when closing takes too long", async () => {
    const { backlog, add, done, errors } = slowBacklog({ closing: 1 });
    const all = Promise.all([1, 2, 3, 4].map((end) => add(end)));
    await backlog.close();
    await all;
    assert.equal(done.length + errors.length, 4);
    assert.match(errors.at(-1), /004Z: the node was stopped/);
  });
});
