import assert from "node:assert/strict";
import { formatHeader, formatLine, MAX_LINE, parseLine, WireReader } from "../../dist/lib/pilots/wire.js";

const NOON = Date.parse("2024-05-01T12:00:00Z");
const ALL = [-Infinity, Infinity];

function read(pieces) {
  const [records, problems] = [[], []];
  const inputs = { names: ["a", "é"], takes: (name) => inputs.names.includes(name), add: (one) => records.push(one) };
  const reader = new WireReader(inputs, (problem) => problems.push(problem));
  for (const piece of pieces) reader.write(piece);
  return { reader, records, problems, values: () => records.map(({ values }) => values) };
}

describe("the PILOTS wire format", () => {
  it("reads places in both spellings of a range", () => {
    const placeOf = (place) => parseLine(`${place}:0:1`, ["a"]).span.slice(0, 6);
    assert.deepEqual(placeOf(""), [...ALL, ...ALL, ...ALL]);
    assert.deepEqual(placeOf("-1.5,-2"), [-1.5, -1.5, -2, -2, ...ALL]);
    assert.deepEqual(placeOf("1e-3-2"), [0.001, 2, ...ALL, ...ALL]);
    for (const mark of ["-", "~", " - "]) assert.deepEqual(placeOf(`4,-5,-6${mark}-1,2,-3`), [-1, 4, -5, 2, -6, -3]);
  });

  it("reads times in each form, alone and in ranges", () => {
    const noons = ["2024-05-01 070000000-0500", "2024-05-01 173000000+0530", "2024-05-01T12:00:00Z", "1714564800"];
    noons.push("2024-05-01T07:00:00-05:00", "2024-05-01T07:00-0500", "2024-05-01 12:00:00", "1714564800000");
    const laters = ["2024-05-01 070001500-0500", "2024-05-01T07:00:01.5-05:00", "1714564801.5"];
    const timesOf = (time) => parseLine(`:${time}:1`, ["a"]).span.slice(6);
    for (const noon of noons) {
      assert.deepEqual(timesOf(noon), [NOON, NOON], noon);
      for (const range of laters.flatMap((later) => [`${noon}-${later}`, `${noon}~${later}`])) {
        assert.deepEqual(timesOf(range), [NOON, NOON + 1500], range);
      }
    }
  });

  it("reads what it writes", () => {
    const values = [-1.25e-9, NaN];
    for (const time of [NOON + 7, -1, 86_399_999]) {
      const { records } = read([formatHeader(["a", "é"]), formatLine(time, values)]);
      assert.deepEqual(records, [{ names: ["a", "é"], values, span: [...ALL, ...ALL, ...ALL, time, time] }]);
    }
    assert.equal(formatLine(NOON + 7, [1, NaN, 2]), ":2024-05-01 120000007+0000:1,,2\r\n");
    assert.equal(formatLine(NOON, [NaN]), "");
  });

  it("reads the same wherever the bytes are cut", () => {
    const bytes = Buffer.from("\ufeff#a, é\r\n:1:10,20\r\nbad\r\n\r\n#é\n:2:30\n");
    for (let cut = 0; cut < bytes.length; cut++) {
      const { values, problems } = read([bytes.subarray(0, cut), bytes.subarray(cut)]);
      assert.deepEqual(values(), [[10, 20], [30]]);
      assert.deepEqual(problems, ['line 3: "bad" is not place:time:values']);
    }
  });

  const BAD = {
    ":1:1,2": /a value for each of "a", but found 2/,
    "1,2": /not place:time:values/,
    ":1": /not place:time:values/,
    ":1:n/a": /"n\/a" is not a number/,
    ":1:1e999": /not a number/,
    ":2024-02-30 120000000+0000:1": /not a time/,
    ":2024-05-01 12000000+0000:1": /not a time/,
    ":9-3:1": /ends before it starts/,
    "1,2-3:1:1": /neither a point/,
    "1,2,3,4:1:1": /neither a point/,
    "1,:1:1": /"" is not a number/,
  };
  for (const [line, problem] of Object.entries(BAD)) {
    it(`reports and skips ${line}`, () => {
      const { values, problems } = read([`#a\n${line}\n:2:5\n`]);
      assert.deepEqual(values(), [[5]]);
      assert.match(problems.join(), problem);
    });
  }

  it("allows a comma at the end of each line", () => {
    const { values, problems } = read(["#a, é,\n:1:5, 6,\n:2:7,,\n"]);
    assert.deepEqual(
      [values(), problems],
      [
        [
          [5, 6, NaN],
          [7, NaN, NaN],
        ],
        [],
      ],
    );
  });

  it("does not take values under a bad header for the last one's", () => {
    const { values, problems } = read(["#a\n:1:1\n#b c\n:2:2\n#d\n"]);
    assert.deepEqual(values(), [[1]]);
    assert.match(
      problems.join("\n"),
      /line 3: .*not a header.*\nline 4: .*before a header.*\nline 5: .*names no input/,
    );
  });

  it("reports an endless line once, keeps none of it, and goes on after it", () => {
    const { reader, values, problems } = read(["#a\n:1:", ...Array(50).fill("1".repeat(MAX_LINE / 4))]);
    assert.equal(reader.partial, "");
    reader.write("1\n:2:5\n");
    assert.deepEqual(values(), [[5]]);
    assert.deepEqual(problems, ["line 2: it is over 65,536 characters long"]);
  });
});
