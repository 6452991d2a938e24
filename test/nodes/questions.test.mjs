import assert from "node:assert/strict";
import { createSimulator } from "../../dist/lib/library.js";
import { assertCells, valuesOf } from "../support/engine.mjs";
import { chain, sink } from "../support/flow.mjs";
import { frameOn, movieOf, NOON, planGrid, write } from "../support/frames.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { box, named, polygon } from "../support/shapes.mjs";
import { until } from "../support/wait.mjs";

const index = (more) => ({
  id: "index",
  type: "field-index",
  extent: "0,0,4,1",
  cell: 1,
  threads: 1,
  lateness: 0,
  ...more,
});
const adapter = { id: "adapter", type: "field-sensor-adapter", index: "index" };
const readings = [
  { id: "west", x: 0.5, y: 0.5, value: 10 },
  { id: "east", x: 3.5, y: 0.5, value: 20 },
];
const row = (values, minute = 0, more) =>
  frameOn(planGrid(values.length, 1), values, { end: NOON + minute * 60_000, ...more });
const stored = async (raster) => (await write(raster, { format: "geotiff" }))[0].bytes;
const alone = (type, settings) => loadFlow(chain({ id: "it", type, ...settings }, sink("out")));
const errorOf = (flow) => until(() => flow.errors("it").at(-1));

describe("the query node", () => {
  afterEach(unloadFlow);

  it("gives the wired flow's bytes for the paper's query, on a stream that mixes types", async () => {
    const japan = polygon(
      [
        [140.3, 37.2],
        [141, 37.15],
        [140.9, 37.7],
        [140.4, 37.6],
      ],
      box(140.6, 37.35, 140.7, 37.45),
    );
    const query = `SELECT RASTER(sensor.val, sensor.loc, st-idw) AS radiation_distr FROM sensors WINDOW 5min SLIDE 1min
      WHERE sensor_type=radiation AND INSIDE(@Japan, sensor.loc);`;
    const wired = { sensorType: "radiation", window: "5min", slide: "1min", mask: japan, where: "INSIDE(@mask)" };
    const writer = (id) => ({ id, type: "field-raster-writer", format: "geotiff" });
    const flow = await loadFlow([
      index({ extent: "", cell: "", bounds: "140.2,37.1,141.1,37.75", size: 80, clock: "replay" }),
      adapter,
      ...chain(
        {
          id: "query",
          type: "field-query",
          index: "index",
          query,
          regions: named({ Japan: japan }),
          wires: [["frames"]],
        },
        writer("a"),
        sink("asked"),
      ),
      ...chain(
        { id: "wired", type: "field-interpolator", index: "index", ...wired },
        { id: "union", type: "field-grid-union" },
        writer("b"),
        sink("drawn"),
      ),
      sink("frames"),
    ]);
    const stream = (sensorType, peak, background) =>
      createSimulator({ sensors: 150, interval: "1min", sensorType, peak, background, roads: "dense" }, NOON).read(
        NOON + 180_000,
      );
    flow.send("adapter", { payload: [...stream("radiation", 20, 0.1), ...stream("pollen", 900, 500)], complete: true });

    const [asked, drawn] = await Promise.all(["asked", "drawn"].map((id) => flow.messages(id).take(7)));
    assert.deepEqual(
      asked.map(({ payload }) => payload),
      drawn.map(({ payload }) => payload),
    );
    const { payload: frame, topic } = flow.messages("frames").all[3];
    const values = valuesOf(frame).filter((value) => !Number.isNaN(value));
    assert.equal(topic, "radiation_distr");
    assert.ok(frame.readings > 100 && frame.readings < 400 && Math.max(...values) < 25);
    assert.ok(values.length > 1000 && values.length < 0.7 * valuesOf(frame).length);
  });

  it("shares an index with queries and interpolators of other types and regions", async () => {
    const regions = named({ West: polygon(box(0, 0, 2, 1)), East: polygon(box(2, 0, 4, 1)) });
    const asking = (type, region) => {
      const query = `SELECT RASTER(val, loc) FROM sensors WINDOW 1min WHERE type = ${type} AND INSIDE(@${region}, loc)`;
      return chain({ id: `${type} query`, type: "field-query", index: "index", query, regions }, sink(type));
    };
    const wired = { sensorType: "pm", window: "1min", mask: polygon(box(2, 0, 4, 1)), where: "INSIDE(@mask)" };
    const flow = await loadFlow([
      index({ clock: "replay" }),
      adapter,
      ...asking("pm", "West"),
      ...asking("noise", "East"),
      ...chain(
        { id: "wired", type: "field-interpolator", index: "index", ...wired },
        { id: "union", type: "field-grid-union" },
        sink("drawn"),
      ),
    ]);
    const payload = readings.flatMap((reading) => [
      { ...reading, time: NOON, sensorType: "pm" },
      { ...reading, time: NOON, sensorType: "noise", value: reading.value + 50 },
    ]);
    flow.send("adapter", { payload, complete: true });
    const maps = await Promise.all(["pm", "noise", "drawn"].map((id) => flow.messages(id).next()));
    assert.deepEqual(
      maps.map(({ payload }) => valuesOf(payload)),
      [
        [10, 10, NaN, NaN],
        [NaN, NaN, 70, 70],
        [NaN, NaN, 20, 20],
      ],
    );
  });

  it("is replaced by a message, and goes on when the new query is at fault", async () => {
    const query = "SELECT COUNT(*) FROM sensors WINDOW 1min SLIDE 50ms";
    const flow = await loadFlow([
      index(),
      adapter,
      ...chain({ id: "it", type: "field-query", index: "index", query }, sink("out")),
    ]);
    flow.send("adapter", { payload: readings });
    await flow.messages("out").next(({ payload }) => payload.count === 2);
    flow.send("it", { query: "SELECT MAX(val) AS top FROM sensors WINDOW 1min SLIDE 50ms WHERE id = west" });
    await flow.messages("out").next(({ payload }) => payload.top === 10);
    flow.send("it", { payload: "SELECT RASTER(val, loc) FROM sensors WHERE INSIDE(@'regions.json')" });
    assert.match(await errorOf(flow), /^line 1, column 51: unknown region/);
    const seen = flow.messages("out").all.length;
    await until(() => flow.messages("out").all.length > seen + 1);
    assert.deepEqual(flow.messages("out").all.at(-1).payload, { top: 10 });
    flow.send("it", { reset: true });
    await flow.messages("out").next(({ payload }) => payload.count === 2);
  });
});

describe("the probe node", () => {
  afterEach(unloadFlow);

  it("probes its own points in each window, and a message's points at once", async () => {
    const probe = { type: "field-probe", index: "index", window: "1min", anisotropy: 1e9 };
    const flow = await loadFlow([
      index(),
      adapter,
      ...chain({ id: "own", ...probe, slide: "50ms", points: "id,x,y\nfan,2,0.5" }, sink("windows")),
      ...chain({ id: "it", ...probe, slide: "1000d" }, sink("out")),
    ]);
    flow.send("adapter", { payload: readings });
    const { value, payload } = await flow.messages("windows").next(({ value }) => value !== null);
    assert.deepEqual([value, payload[0].id, payload[0].distance], [15, "fan", 1.5]);
    flow.send("it", { payload: [{ x: 3.5, y: 0.5 }, { y: 2 }, { x: 0.5, y: 0.5, value: "mine" }], kept: 1 });
    const answer = await flow.messages("out").next();
    assert.deepEqual([answer.payload.map(({ value }) => value), answer.kept], [[20, null, 10], 1]);
    assert.match(answer.payload[1].problem, /not two numbers/);
    flow.send("own", { payload: {}, request: 1 });
    assert.equal((await flow.messages("windows").next(({ request }) => request)).value, 15);
    flow.send("it", { payload: Date.now() });
    assert.match(await errorOf(flow), /there are no points/);
  });

  it("reads frames and stored movies in their order, without an index", async () => {
    const flow = await alone("field-probe", { points: { type: "Point", coordinates: [0.5, 0.5] } });
    flow.send("it", { payload: await stored(movieOf([row([1, 9]), row([2, 9], 1)])) });
    flow.send("it", {
      payload: row([3, NaN]),
      points: {
        type: "LineString",
        coordinates: [
          [0.5, 0.5],
          [1.5, 0.5],
        ],
      },
    });
    const [movie, frame] = await flow.messages("out").take(2);
    assert.deepEqual(
      movie.payload.map(({ time, value }) => [time - NOON, value]),
      [
        [0, 1],
        [60_000, 2],
      ],
    );
    assert.deepEqual([frame.routes[0].mean, frame.routes[0].coverage], [3, 0.5]);
  });
});

describe("the zones node", () => {
  afterEach(unloadFlow);
  const zones = named({ west: polygon(box(0, 0, 2, 1)), east: polygon(box(2, 0, 4, 1)) });
  const nodes = (wires = [["out"], ["events"], ["regions"]]) => [
    { id: "it", type: "field-zones", zones, threshold: 10, wires },
    ...["out", "events", "regions"].map(sink),
  ];
  const load = () => loadFlow(nodes());
  const told = (messages) => messages.map(({ topic, field, payload }) => `${field} ${topic} ${payload.event}`);

  it("sends statistics, events and regions, from frames and GeoTIFFs, with alarms for each topic", async () => {
    const flow = await load();
    flow.send("it", { topic: "pm", payload: await stored(row([30, 20, NaN, NaN])) });
    flow.send("it", { topic: "no2", payload: row([1, 1, 1, 1]) });
    flow.send("it", { topic: "pm", payload: movieOf([row([30, 20, NaN, NaN]), row([1, 1, 1, 1], 1)]) });
    const [first, , movie] = await flow.messages("out").take(3);
    assert.deepEqual(
      first.payload.map(({ zone, mean, state }) => [zone, mean, state]),
      [
        ["west", 25, "alarm"],
        ["east", null, "no-data"],
      ],
    );
    assert.deepEqual(
      movie.payload.map(({ mean }) => mean),
      [25, null, 1, 1],
    );
    assert.deepEqual(told(await flow.messages("events").take(4)), [
      "pm west enter",
      "pm east lost",
      "pm west leave",
      "pm east restored",
    ]);
    assert.equal((await flow.messages("regions").next()).payload.features[0].properties.peak, 30);
    flow.send("it", { payload: Buffer.from("no picture") });
    assert.match(await errorOf(flow), /TIFF/);
  });

  it("clears an alarm that was raised before a deploy", async () => {
    const flow = await load();
    flow.send("it", { topic: "pm", payload: row([30, 30, 1, 1]) });
    assert.deepEqual(told(await flow.messages("events").take(1)), ["pm west enter"]);
    await flow.deploy(nodes());
    flow.send("it", { topic: "pm", payload: row([1, 1, 1, 1], 1) });
    assert.deepEqual(told(await flow.messages("events").take(1)), ["pm west leave"]);
  });

  it("sends regions once a deploy has wired their output, though it left the node running", async () => {
    const flow = await loadFlow(nodes([["out"], [], []]));
    const running = flow.node("it");
    await flow.deploy(nodes(), "nodes");
    assert.equal(flow.node("it"), running);
    flow.send("it", { payload: row([30, 30, 1, 1]) });
    assert.equal((await flow.messages("regions").next()).payload.features.length, 1);
  });

  it("reports a live stream that stops", async () => {
    const flow = await load();
    flow.send("it", { topic: "pm", payload: row([1, 1, 1, 1], 0, { refresh: 10 }) });
    assert.deepEqual(told(await flow.messages("events").take(2)), ["pm west lost", "pm east lost"]);
  });
});

describe("the algebra node", () => {
  afterEach(unloadFlow);

  it("computes the dew point from two fields, matched by time", async () => {
    const gamma = "(ln(rh / 100) + 17.62 * air_temp / (243.12 + air_temp))";
    const flow = await alone("field-algebra", { expression: `243.12 * ${gamma} / (17.62 - ${gamma})`, result: "dew" });
    flow.send("it", { topic: "air temp", payload: row([20, 20, NaN]) });
    flow.send("it", { topic: "air temp", payload: row([30, 10, 10], 1) });
    flow.send("it", { payload: await stored(row([50, 100, 50], 0, { sensorType: "rh" })) });
    flow.send("it", { topic: "rh", payload: row([100, 100, 0], 1) });
    const [first, second] = await flow.messages("out").take(2);
    assertCells([...valuesOf(first.payload), ...valuesOf(second.payload)], [9.26, 20, NaN, 30, 10, NaN], 1e-3);
    assert.deepEqual([second.topic, second.payload.time], ["dew", NOON + 60_000]);
    assert.equal((await write(second.payload, { format: "png", legend: true })).length, 1);
    flow.send("it", { topic: "wind", payload: row([1, 1, 1]) });
    assert.match(await errorOf(flow), /got the field "wind", but the expression names rh and air_temp/);
  });

  it("gives the change since the last frame, for each topic and within movies", async () => {
    const flow = await alone("field-algebra", { expression: "(value - previous(value)) / dt * 60" });
    for (const [topic, payload] of [
      ["a", row([1])],
      ["b", row([100])],
      ["a", row([7], 2)],
      ["b", movieOf([row([90], 1), row([85], 2)])],
    ]) {
      flow.send("it", { topic, payload });
    }
    const [a, b] = await flow.messages("out").take(2);
    assert.deepEqual(
      [a.topic, valuesOf(a.payload), b.topic, b.payload.frames.flatMap((frame) => valuesOf(frame))],
      ["a", [3], "b", [-10, -5]],
    );
  });

  it("says where its expression is at fault", async () => {
    assert.match(
      await errorOf(await alone("field-algebra", { expression: "a +\n sqr(b)" })),
      /^expression: line 2, column 2: unknown function/,
    );
  });
});
