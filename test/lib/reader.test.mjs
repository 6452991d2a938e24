import assert from "node:assert/strict";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { Positions } from "../../dist/lib/ingest/positions.js";
import { ARRIVAL, opened, read, readerWith } from "../support/reader.mjs";

const time = Date.parse("2024-05-01T10:00:00Z");
const reading = { id: "a", time, lon: 13.4, lat: 52.5, value: 7 };
const placed = { id: "a", x: 1, y: 2 };
const positions = "id,x,y\na,1,2\nb,3,4";

describe("the reader", () => {
  const spellings = {
    "the plain names": [reading],
    "other usual names, in any case": [{ Device: "a", TS: time / 1000, Longitude: "13.4", LAT: "52.5", Value: "7" }],
    "a sensor's id before a row's": [{ ...reading, id: 991, sensor_id: "a" }],
    "JSON text": [JSON.stringify(reading)],
    "bytes with a BOM": [Buffer.from(`\uFEFF${JSON.stringify([reading])}`)],
    "a Date": [{ ...reading, time: new Date(time) }],
    "a nested position": [{ id: "a", time, value: 7, location: { lng: 13.4, lat: 52.5 } }],
    "a list in an envelope": [{ name: "export", type: "batch", timestamp: time + 5000, data: [reading] }],
    "fields shared by a list": [{ id: "a", lon: 13.4, lat: 52.5, readings: [{ time, value: 7 }] }],
    "a reading with a list of its own": [{ ...reading, sensors: [{ value: 1 }] }],
    "a list at a path": [{ a: { b: [reading] } }, { recordsField: "a.b" }],
    "keys with dots": [{ ...reading, value: 0, air: { "pm2.5": [1, 7] } }, { value: "air.pm2.5[1]" }],
    "quoted steps": [{ ...reading, value: 0, air: { "a[b]": 7 } }, { value: 'payload.air["a[b]"]' }],
    "a level of the topic": [{ ...reading, id: 5 }, { idField: "topic[-2]" }, { topic: "site/a/up" }],
    "a value with another role's name": [{ id: "a", time, lon: 13.4, lat: 52.5, type: 7 }, { value: "type" }],
    "a type that is none": [{ ...reading, type: "urban" }, { typeField: "none" }],
    "x and y named as degrees": [
      { id: "a", time, x: 13.4, y: 52.5, value: 7 },
      { lonField: "x", latField: "y" },
    ],
    "a scale and an offset": [
      { ...reading, value: 470 },
      { valueScale: 0.1, valueOffset: -40 },
    ],
    "a preset's marks on a plain reading": [{ ...reading, model: "m", protocol: "mqtt" }],
  };
  for (const [name, [payload, options, envelope]] of Object.entries(spellings)) {
    it(`reads ${name}`, () => {
      const { readings, rejects } = read(payload, options, envelope);
      assert.deepEqual([readings, rejects], [[reading], []]);
    });
  }

  const faults = [
    ...[null, "", " ", "n/a", "unavailable", NaN, Infinity, true, "0x10", "7 ppm", [], [7], {}].map((value) => [
      "bad-value",
      { value },
    ]),
    ["no-value", { value: undefined, pm: 3 }],
    ["no-fix", { lon: 0, lat: 0 }],
    ["bad-position", { lon: 37, lat: 140 }],
    ["bad-position", { lat: null }],
    ["no-position", { lon: null, lat: null }],
    ["bad-time", { time: "yesterday" }],
    ["no-time", { time: "" }],
    ["bad-id", { id: "x".repeat(257) }],
    ["sentinel", { value: "-9999.0" }, { sentinels: "85,-9999" }],
    ["out-of-range", { value: -0.1 }, { validRange: "0," }],
    ["no-field", { time: undefined }, { timeField: "time" }],
    ["no-field", { id: undefined }, { idField: "id" }],
  ];
  it("rejects a bad reading with its reason, row and source, and keeps the rest", () => {
    for (const [code, fault, options] of faults) {
      const bad = { ...reading, ...fault };
      const { readings, rejects } = read([reading, bad, reading], options);
      assert.deepEqual(readings, [reading, reading]);
      assert.deepEqual(rejects, [{ code, reason: rejects[0]?.reason, row: 2, source: bad }]);
      assert.match(rejects[0].reason, /^[^a-z].{15,}[.?]$/);
    }
  });

  it("loses one reading to a NaN in JSON, not the list", () => {
    const { readings, codes } = read(JSON.stringify([{ ...reading, value: "?" }, reading]).replace('"?"', "NaN"));
    assert.deepEqual([readings, codes], [[reading], ["bad-value"]]);
  });

  it("offers the fields that could be the value", () => {
    const [{ reason }] = read({ id: 4, lon: 1, lat: 2, temp: 3, air: { pm: "4" }, note: "x" }).rejects;
    assert.match(reason, /set value to one of "temp", "air.pm"\./);
  });

  it("skips other types and ignored sensors, and labels readings that have no type", () => {
    const list = [reading, { ...reading, type: "co2" }, { ...reading, type: "rh" }, { ...reading, id: 9 }];
    const { readings, skipped, rejects } = read(list, { sensorType: "co2", ignore: "8, 9" });
    assert.deepEqual([readings.map(({ sensorType }) => sensorType), skipped, rejects], [["co2", "co2"], 2, []]);
    assert.deepEqual(
      read(list).batches.map(({ sensorType }) => sensorType),
      [undefined, "co2", "rh"],
    );
  });

  it("gives a message without a time its arrival time, unless it was retained", () => {
    assert.equal(read({ ...placed, value: 1 }).readings[0].time, ARRIVAL);
    assert.deepEqual(read({ ...placed, value: 1 }, {}, { retained: true }).codes, ["retained"]);
    assert.deepEqual(read(reading, {}, { retained: true }).readings, [reading]);
    assert.equal(read(reading, { timeFormat: "arrival" }).readings[0].time, ARRIVAL);
  });

  it("takes any id as text", () => {
    const ids = ["__proto__", "constructor", "007", "<b>"];
    const table = ["id,x,y", ...ids.map((id, at) => `${id},${at},0`)].join("\n");
    const { readings, codes } = read(
      [...ids, "toString"].map((id) => ({ id, value: 1 })),
      { positions: table },
    );
    assert.deepEqual([readings.map(({ id, x }) => [id, x]), codes], [ids.map((id, at) => [id, at]), ["no-position"]]);
  });

  it("refuses what is beyond its limits, and passes on nothing too deep to copy", () => {
    const deep = `${"[".repeat(20_000)}${"]".repeat(20_000)}`;
    assert.deepEqual(read(deep).codes, ["too-deep"]);
    assert.equal(read(`{"value":${deep}}`).rejects[0].source, undefined);
    assert.deepEqual(read(Buffer.allocUnsafe(256 * 2 ** 20 + 1)).codes, ["too-large"]);
    assert.deepEqual(read({ ...Array(10_001).fill(0) }).codes, ["too-large"]);
  });

  it("reads a large payload in slices", () => {
    const slices = readerWith().reader.slices(Array(10_000).fill(reading), { arrival: 0 });
    assert.deepEqual(
      [...slices].map((intake) => opened(intake).readings.length),
      [2048, 2048, 2048, 2048],
    );
  });

  it("runs from a browser bundle, without Node's globals", () => {
    const contents = `
      import { createReader } from "./lib/ingest/reader.ts";
      const reader = createReader({ timeZone: "Asia/Tokyo" });
      globalThis.time = reader.read('x,y,time,value\\n1,2,"1 May 2024 19:00",3', { arrival: 0 }).batches[0].time[0];`;
    const stdin = { contents, resolveDir: join(import.meta.dirname, "../..") };
    const page = { TextDecoder };
    runInNewContext(buildSync({ stdin, bundle: true, write: false }).outputFiles[0].text, page);
    assert.equal(page.time, time);
  });
});

describe("sensors that send no position", () => {
  const at = ({ readings }) => readings.map(({ id, x, y, value }) => [id, x, y, value]);

  it("are looked up by id, or by the topic of a bare number", () => {
    assert.deepEqual(at(read({ id: "b", value: 5 }, { positions })), [["b", 3, 4, 5]]);
    assert.deepEqual(at(read({ id: "b", x: 9, y: 9, value: 5 }, { positions })), [["b", 9, 9, 5]]);
    for (const topic of ["a", "home/a", "home/a/temperature"]) {
      for (const payload of [21.5, "21.5", "21,5\n", Buffer.from("21.5"), { value: 21.5 }]) {
        assert.deepEqual(at(read(payload, { positions }, { topic })), [["a", 1, 2, 21.5]]);
      }
    }
    assert.deepEqual(read(1, { positions }, { topic: "a/c/temperature" }).codes, ["no-position"]);
    assert.deepEqual(read("unavailable", { positions }, { topic: "a" }).codes, ["bad-value"]);
  });

  it("are found however an accent in their id is stored", () => {
    for (const [listed, id] of [
      ["Küche".normalize("NFD"), "Küche"],
      ["Küche", "Küche".normalize("NFD")],
    ]) {
      assert.deepEqual(at(read({ id, value: 5 }, { positions: `id,x,y\n${listed},1,2` })), [[id, 1, 2, 5]]);
    }
  });

  it("do not blend the quantities on two topics", () => {
    const send = (options) => {
      const next = readerWith({ positions, ...options });
      return ["home/a/temperature", "home/a/humidity"].map((topic) => next(1, { topic }));
    };
    assert.deepEqual(
      send().map(({ codes }) => codes),
      [[], ["several-topics"]],
    );
    assert.deepEqual(
      send({ typeField: "topic[-1]" }).map(({ readings }) => readings[0].sensorType),
      ["temperature", "humidity"],
    );
  });

  it("are placed and moved by their own position messages, and named until then", () => {
    const next = readerWith();
    const topic = "boats/b1/depth";
    assert.deepEqual([next(4, { topic }).codes, next.reader.roster.lacking()], [["no-position"], [topic]]);
    assert.deepEqual(next({ x: 1, y: 2, accuracy: 3 }, { topic: "boats/b1/position", retained: true }).rejects, []);
    assert.deepEqual([next.reader.roster.lacking(), at(next(4, { topic }))], [[], [["boats/b1", 1, 2, 4]]]);
    next({ id: "boats/b1", x: 5, y: 6 });
    assert.deepEqual(next({ id: "boats/b1", lon: 0, lat: 0 }).codes, ["no-fix"]);
    assert.deepEqual(at(next(4, { topic })), [["boats/b1", 5, 6, 4]]);
  });

  it("are placed by a table in any of its forms", () => {
    for (const table of [
      "Room;X;Y\r\na;1,0;2\r\n",
      [placed],
      placed,
      { a: { x: 1, y: 2 } },
      JSON.stringify([placed]),
    ]) {
      const next = readerWith({ positions: "id,x,y\na,8,8" });
      assert.deepEqual(next.reader.learnPositions(table).rejects, []);
      assert.deepEqual(at(next({ id: "a", value: 0 })), [["a", 1, 2, 0]]);
    }
  });

  it("name the fault in a bad table", () => {
    assert.throws(() => readerWith({ positions: "id,x,y\na,1,2\nb,3,north" }), /positions: .*"north".*row 3/);
    assert.throws(() => readerWith({ positions: "id,x,y\na,1,2\na,3,4" }), /positions: "a" is listed in two places/);
    assert.throws(() => readerWith({ positions: "a,1,2\nb,3,4" }), /positions: .*header/);
  });

  it("keep what was learned through an export, unless the table has been edited since", () => {
    const [one, two, far] = [1, 2, 9].map((x) => ({ x, y: 0 }));
    const before = new Positions(
      new Map([
        ["a", one],
        ["b", one],
      ]),
    );
    const changes = [];
    before.onChange = (id) => changes.push(id);
    for (const id of ["a", "a", "b", "c"]) before.learn(id, { ...far });
    const after = new Positions(
      new Map([
        ["a", one],
        ["b", two],
      ]),
    );
    for (const id of changes) after.recall(id, JSON.parse(JSON.stringify(before.entryOf(id))));
    assert.deepEqual(
      [changes, ["a", "b", "c"].map((id) => after.get(id))],
      [
        ["a", "b", "c"],
        [far, two, far],
      ],
    );
  });
});

describe("columns", () => {
  const plain = { id: [1, 2], time: [time, time + 1], x: [1, 2], y: [3, 4], value: [5, 6] };
  const as = (convert) => Object.fromEntries(Object.entries(plain).map(([key, column]) => [key, convert(column)]));
  const typed = as((column) => Float64Array.from(column));
  const expected = [0, 1].map((i) => ({ id: String(i + 1), time: time + i, x: i + 1, y: i + 3, value: i + 5 }));
  const unaligned = (column) =>
    Buffer.concat([Buffer.alloc(1), Buffer.from(Float64Array.from(column).buffer)]).subarray(1);

  it("are read as arrays, typed arrays or Buffers", () => {
    const seconds = { ...typed, time: typed.time.map((ms) => ms / 1000), id: ["1", "2"], x: Int16Array.of(1, 2) };
    for (const payload of [plain, JSON.stringify(plain), typed, as(unaligned), seconds]) {
      assert.deepEqual(read(payload).readings, expected);
    }
  });

  it("reach the index without a copy", () => {
    const [batch] = read({ ...typed, sensorType: "co2" }).batches;
    assert.equal(batch.sensorType, "co2");
    for (const key of Object.keys(typed)) assert.equal(batch[key].buffer, typed[key].buffer);
  });

  it("obey the settings", () => {
    assert.deepEqual(read(typed, { validRange: "6," }).readings, [expected[1]]);
    assert.deepEqual(read(typed, { ignore: "2" }).readings, [expected[0]]);
    assert.equal(read({ ...typed, type: "rh" }, { sensorType: "co2" }).skipped, 2);
    assert.deepEqual(
      read({ id: ["a", "b"], time, value: typed.value }, { positions }).readings.map(({ x }) => x),
      [1, 3],
    );
  });

  it("have no reading at lon 0, lat 0, and no times that Float32 has rounded", () => {
    const { x, y, ...rest } = typed;
    const { codes, readings } = read({ ...rest, lon: x.with(1, 0), lat: y.with(1, 0) });
    assert.deepEqual([codes, readings.length], [["no-fix"], 1]);
    assert.deepEqual(read({ ...typed, time: new Float32Array(typed.time) }).codes, ["bad-columns"]);
  });

  it("must be equally long", () => {
    for (const y of [new Float64Array(3), Buffer.alloc(15), [1]])
      assert.deepEqual(read({ ...typed, y }).codes, ["bad-columns"]);
  });
});
