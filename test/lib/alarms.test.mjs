import assert from "node:assert/strict";
import { AlarmBoard } from "../../dist/lib/query/alarms.js";
import { Matcher } from "../../dist/lib/query/matcher.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { zoneSettings } from "../../dist/lib/settings/zones.js";
import { randomFrom } from "../support/engine.mjs";
import { frameOn, planGrid } from "../support/frames.mjs";

/** A frame a second. Each is a value, null for no data, or a value and its coverage. */
function eventsOf(values, options) {
  const board = new AlarmBoard(["town"], parseSettings(zoneSettings, { threshold: 10, hysteresis: 2, ...options }));
  return values
    .flatMap((given, second) => {
      const [value, coverage = 1] = [given].flat();
      return board.update([[{ zone: "town", time: second * 1000, max: value, min: value, coverage }]]);
    })
    .map(({ event, time }) => `${event} ${time / 1000}`)
    .join(", ");
}

describe("an alarm", () => {
  for (const [what, values, options, expected] of [
    ["is silent while all is clear", [1, 10, 9], {}, ""],
    ["does not chatter within its hysteresis", [9, 11, 9, 11, 8.1, 8, 9.9], {}, "enter 1, leave 5"],
    ["takes a share as its hysteresis", [11, 9.6, 9.4], { hysteresis: "5%" }, "enter 0, leave 2"],
    ["watches for low values too", [11, 9, 11, 12], { direction: "below" }, "enter 1, leave 3"],
    ["waits for its hold time both ways", [11, 1, 11, 11, 11, 1, 11, 1, 1, 1], { hold: "2s" }, "enter 4, leave 9"],
    [
      "stays raised through a gap in the data",
      [11, null, 9, null, 1],
      {},
      "enter 0, lost 1, restored 2, lost 3, leave 4",
    ],
    [
      "is never clear without data",
      [null, 1, [1, 0.5], [11, 0.1], [1, 0.1]],
      {},
      "lost 0, restored 1, lost 2, enter 3, lost 4",
    ],
    ["takes a value equal to the threshold as not beyond it", [Math.fround(0.1)], { threshold: 0.1 }, ""],
  ]) {
    it(what, () => assert.equal(eventsOf(values, options), expected));
  }

  it("does not go through a movie again that is sent again after a deploy", () => {
    const rules = parseSettings(zoneSettings, { threshold: 10 });
    const movie = [1, 1, 11].map((max, time) => [{ zone: "town", time, max, coverage: 1 }]);
    const board = new AlarmBoard(["town"], rules);
    assert.equal(board.update(movie).length, 1);
    assert.deepEqual(new AlarmBoard(["town"], rules, board.save()).update(movie), []);
  });

  it("is not kept from counting by data that come and go faster than its hold time", () =>
    assert.equal(eventsOf([1, 1, 1, 11, null, 11, null, 11, null], { hold: "2s" }), "enter 5"));
});

describe("matching fields by time", () => {
  const frame = (second) => frameOn(planGrid(1, 1), [second], { end: second * 1000 });
  const pairsOf = (matches) => matches.map(({ moments: [row] }) => row.map(({ frame }) => frame.time / 1000).join("+"));
  const run = (matcher, arrivals) => pairsOf(arrivals.flatMap(([field, second]) => matcher.add(field, frame(second))));

  it("does not depend on which field is ahead", () => {
    for (let seed = 1; seed < 30; seed++) {
      const random = randomFrom(seed);
      const queues = [
        [1, 2, 3, 4, 5, 6],
        [2, 4, 6],
      ].map((seconds, field) => seconds.map((second) => [field, second]));
      const arrivals = [];
      while (arrivals.length < 9) arrivals.push(...queues[+(random() < 0.5)].splice(0, 1));
      assert.deepEqual(run(new Matcher(2, 0, assert.fail), arrivals), ["2+2", "4+4", "6+6"]);
    }
  });

  it("lets a slow field, or a baseline, serve many frames", () => {
    const arrivals = [
      [1, 0],
      [1, 3],
      [0, 4],
      [0, 5],
      [0, 6],
      [1, 6],
    ];
    assert.deepEqual(run(new Matcher(2, 3000, assert.fail), arrivals), ["4+3", "5+3", "6+6"]);
    assert.deepEqual(
      run(new Matcher(2, Infinity, assert.fail), [
        [0, 50],
        [1, 0],
        [0, 51],
      ]),
      ["50+0", "51+0"],
    );
  });

  it("takes archived pairs in any order", () =>
    assert.deepEqual(
      run(new Matcher(2, 0, assert.fail), [
        [0, 5],
        [1, 5],
        [0, 1],
        [1, 1],
        [1, 3],
        [0, 3],
      ]),
      ["5+5", "1+1", "3+3"],
    ));

  it("says what it waited for when it has to let a frame go", () => {
    const lost = [];
    const matcher = new Matcher(2, 0, ({ end }, lacking) => lost.push([end, lacking]), { bytes: 1e6, frames: 2 });
    run(matcher, [
      [0, 1],
      [0, 2],
      [0, 3],
    ]);
    assert.deepEqual(lost, [[1000, 1]]);
  });
});
