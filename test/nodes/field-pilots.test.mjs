import assert from "node:assert/strict";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { chain, sink } from "../support/flow.mjs";
import { frameOn, NOON, planGrid } from "../support/frames.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { DOUBLE, programInManual, streamOf } from "../support/pilots.mjs";
import { until } from "../support/wait.mjs";

const PORTS = ["outputs", "errors", "modes"];
const FAST = DOUBLE.replace("1 sec", "20 msec");
const CHECK = `program check; inputs sensor (t) using closest(t); map (x, y, t) using interpolate(t, 2);
  errors e: sensor - map at every 1 sec; end`;

async function load(program, settings, ...more) {
  const node = { id: "pilots", type: "field-pilots", program, wires: PORTS.map((id) => [id]), ...settings };
  const flow = await loadFlow([node, ...PORTS.map(sink), ...more]);
  return {
    ...flow,
    give: (...messages) => messages.forEach((message) => flow.send("pilots", message)),
    payloads: async (port, count) => (await flow.messages(port).take(count)).map(({ payload }) => payload),
    shows: (pattern) => flow.statuses("pilots").next(({ text }) => pattern.test(text)),
    refuses: (pattern) =>
      until(
        () => flow.errors("pilots").some((error) => pattern.test(error)),
        () => `${pattern} in ${flow.errors("pilots")}`,
      ),
  };
}

describe("field-pilots", () => {
  afterEach(unloadFlow);

  it("ticks by the wall clock, and says which input it waits for", async () => {
    const flow = await load(FAST);
    flow.give({ topic: "plant/a", payload: "2" });
    await flow.shows(/held back: no data for b$/);
    assert.deepEqual(flow.messages("errors").all, []);
    flow.give({ payload: { b: 5, battery: "low" } });
    const { topic, payload, timestamp } = await flow.messages("errors").next();
    assert.deepEqual([topic, payload, timestamp % 20], ["double", { e: 1 }, 0]);
    assert.ok(Math.abs(timestamp - Date.now()) < 5000);
    assert.deepEqual(await flow.payloads("outputs", 1), [{ sum: 7 }]);
    flow.give({ reset: true });
    await flow.shows(/no data for a and b/);
  });

  it("begins a new replay with the data that comes after the end of one", async () => {
    const flow = await load(DOUBLE, { clock: "replay" });
    flow.give(...[2, 3].map((b) => ({ payload: `#a,b\n:0:1,${b}\n:1:1,${b}`, complete: true })));
    assert.deepEqual(await flow.payloads("errors", 4), [{ e: 0 }, { e: 0 }, { e: 1 }, { e: 1 }]);
  });

  it("replays one whole stream after another, and sends only changes of mode", async () => {
    const modes = 'modes m0: e == 0 "Fine"; m1: e != 0 "Off" estimate a = b / 2; end';
    const flow = await load(DOUBLE.replace("end", modes), { clock: "replay" });
    flow.give({ payload: "#a\n:0:1\n:1:1\n:2:1\n:3:1" });
    await flow.shows(/waiting for b/);
    flow.give({ payload: [2, 2, 8, 8].map((b, i) => ({ b, time: new Date(i * 1000) })) });
    assert.deepEqual(await flow.payloads("outputs", 3), [{ sum: 3 }, { sum: 3 }, { sum: 12 }]);
    flow.give({ complete: true });
    assert.deepEqual(await flow.payloads("errors", 4), [{ e: 0 }, { e: 0 }, { e: 6 }, { e: 6 }]);
    assert.deepEqual(
      flow.messages("modes").all.map(({ payload, timestamp }) => ({ ...payload, timestamp })),
      [
        { mode: 0, label: "Fine", previous: null, timestamp: 0 },
        { mode: 1, label: "Off", previous: 0, timestamp: 2000 },
      ],
    );
  });

  it("keeps the order of messages behind a long one", async () => {
    const flow = await load(DOUBLE, { clock: "replay" });
    const rows = Array.from({ length: 10_000 }, (_, i) => [i, i, 2 * i + 1]);
    flow.give({ payload: streamOf("a,b", rows) }, { payload: { a: 0, b: 7, time: 10_000 }, complete: true });
    await until(() => flow.messages("errors").all.length === 10_001);
    const errors = flow.messages("errors").all.map(({ payload }) => payload.e);
    assert.deepEqual(errors, [...Array(10_000).fill(1), 7]);
  });

  it("joins the cut packets of each TCP connection, and the lines of a sequence in any order", async () => {
    const flow = await load(DOUBLE, { clock: "replay" });
    const tcp = (id, text) => ({ payload: Buffer.from(text), _session: { type: "tcp", id } });
    flow.give(tcp(1, "#a\r\n:0:1"), tcp(2, "#"), tcp(2, "b\r\n:0:"), tcp(1, "0\r\n"), tcp(2, "25\r\n"));
    const lines = ["#a,b", ":2:0,9", ":1:0,7"];
    flow.give(...lines.map((payload, index) => ({ payload, parts: { id: "file", index, count: 3 } })));
    assert.deepEqual(await flow.payloads("errors", 2), [{ e: 5 }, { e: 7 }]);
  });

  for (const wire of [false, true]) {
    it(`feeds another program with ${wire ? "wire text" : "objects"}`, async () => {
      const program = "program next; inputs sum (t) using closest(t); outputs big: 10 * sum; end";
      const next = chain({ id: "next", type: "field-pilots", program, clock: "replay" }, sink("end"));
      const flow = await load(DOUBLE, { clock: "replay", wire, wires: [["next", "outputs"]] }, ...next);
      flow.give({ payload: "#a,b\n:1:1,2\n:2:2,4", complete: true });
      const { payload, timestamp } = await flow.messages("end").next();
      assert.deepEqual([payload, timestamp], [{ big: 30 }, 1000]);
      const expected = wire ? "#sum\r\n:1970-01-01 000001000+0000:3\r\n" : { sum: 3 };
      assert.deepEqual(await flow.payloads("outputs", 1), [expected]);
    });
  }

  it("selects by the position that messages give, in metres", async () => {
    const flow = await load("program p; inputs v (x, y, t) using euclidean(x, y); outputs v at every 20 msec; end");
    const soon = Date.now() + 60_000;
    flow.give({ payload: { v: 1, lon: 10.015, lat: 60, time: [soon, soon + 1] } });
    flow.give({ payload: { value: 2, lon: [9, 10], lat: [60.01, 61] } });
    await flow.shows(/position is not known/);
    flow.give({ payload: { lon: 10, lat: 60 } });
    assert.deepEqual(await flow.payloads("outputs", 1), [{ v: 1 }]);
    flow.give({ topic: "car/position", payload: { lon: 9.5, lat: 60.5, speed: 3 } });
    await flow.messages("outputs").next(({ payload }) => payload.v === 2);
    flow.give({ payload: { x: 1, y: 2 } });
    await flow.refuses(/got x and y, but places are lon and lat/);
  });

  it("takes both the position and an input's value from one position message", async () => {
    const program = "program p; inputs v (x, t) using closest(x); speed (t) using closest(t); outputs v, speed; end";
    const flow = await load(program, { clock: "replay" });
    flow.give({ payload: [0, 10].map((x) => ({ v: x, x, time: 0 })) });
    flow.give({ topic: "car/position", payload: { x: 9, speed: 3, time: 0 }, complete: true });
    assert.deepEqual(await flow.payloads("outputs", 1), [{ v: 10, speed: 3 }]);
  });

  it("runs the manual's check of a sensor against an interpolator's maps", async () => {
    const maps = chain(
      { id: "adapter", type: "field-sensor-adapter", index: "index" },
      { id: "interpolator", type: "field-interpolator", index: "index", window: "10s", slide: "10s", k: 1 },
      { id: "union", type: "field-grid-union", wires: [["pilots", "maps"]] },
    );
    const index = { id: "index", type: "field-index", bounds: "9,50,9.1,50.1", size: 16, clock: "replay" };
    const settings = { clock: "replay", field: "map", follow: "sensor" };
    const flow = await load(programInManual("check"), settings, index, ...maps, sink("maps"));
    const at = (lon, value, step) => ({ lon, lat: 50.05, value, time: NOON + step * 10_000 });
    const stations = [0, 1, 2].flatMap((step) => [at(9.01, 20, step), at(9.09, 60, step)]);
    flow.send("adapter", { payload: stations, complete: true });
    await flow.messages("maps").take(3);
    flow.give({ topic: "sensor", payload: [at(9.02, 22, 0), at(9.08, 61, 1), at(9.08, 22, 2)], complete: true });
    assert.deepEqual(await flow.payloads("errors", 3), [{ e: 2 }, { e: 1 }, { e: -38 }]);
    assert.deepEqual(
      (await flow.payloads("modes", 2)).map(({ label }) => label),
      ["Agrees", "Suspect"],
    );
  });

  it("checks a moving sensor against the map, between two frames", async () => {
    const flow = await load(CHECK, { clock: "replay", follow: "sensor", field: "map" });
    const [west, north] = projectionOf("EPSG:32632").forward(9, 50);
    const grid = { crs: "EPSG:32632", west: west - 1000, north: north + 500, cell: 1000, columns: 2, rows: 1 };
    flow.give({ payload: frameOn(grid, [10, 20]) }, { payload: frameOn(grid, [30, 40], { end: NOON + 2000 }) });
    const track = [8.995, 9.005, 9.5].map((lon, i) => ({ value: 50, lon, lat: 50, time: NOON + i * 1000 }));
    flow.give({ topic: "sensor", payload: track, complete: true });
    assert.deepEqual(await flow.payloads("errors", 2), [{ e: 40 }, { e: 20 }]);
    await flow.shows(/no data for map/);
  });

  it("lets old frames go", async () => {
    const flow = await load(CHECK, { clock: "replay", position: "0.5,0.5" });
    const large = frameOn(planGrid(2048, 2048), () => 3);
    for (let i = 0; i < 20; i++) {
      const time = NOON + i * 1000;
      flow.give({ topic: "map", payload: { ...large, time } }, { payload: { sensor: 4, time } });
    }
    assert.deepEqual(await flow.payloads("errors", 19), Array(19).fill({ e: 1 }));
    assert.deepEqual(flow.errors("pilots"), []);
  });

  it("names what is wrong with a message, and takes the rest of it", async () => {
    const flow = await load(FAST);
    for (const [message, problem] of [
      [{ payload: 5 }, /msg.topic must name the input.*a or b/],
      [{ payload: { c: 1, x: 3 } }, /has "c", "x"; expected a or b/],
      [{ topic: "a", payload: null }, /a is null, not a number/],
      [{ topic: "a", payload: 1, retain: true }, /retained/],
      [{ payload: { a: 1, time: "2012-01-01T00:00Z" } }, /needs the replay clock/],
      [{ payload: { a: 1, time: "soon" } }, /"soon" is not a time/],
      [{ payload: '{"a": ' }, /not valid JSON/],
      [{ payload: frameOn(planGrid(1, 1), [1]) }, /which input frames feed/],
      [{ payload: "#a\n::x\n::y\n::3" }, /line 2: "x" is not a number \(and 1 more/],
      [{ payload: '{"a": "n/a", "b": 10}' }, /a is "n\/a"/],
    ]) {
      flow.give(message);
      await flow.refuses(problem);
    }
    assert.deepEqual(await flow.payloads("errors", 1), [{ e: 4 }]);
  });

  it("says where its program is wrong", async () => {
    const flow = await load(`\n${DOUBLE.replace("2 * a", "2 * c")}`);
    await flow.shows(/program: line 5, column 21: unknown name "c"/);
  });
});
