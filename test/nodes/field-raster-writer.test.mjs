import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/cli.mjs";
import { chain, sink } from "../support/flow.mjs";
import { frameOn, movieOf, NOON, planGrid, write } from "../support/frames.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";
import { until } from "../support/wait.mjs";

const load = (settings) => loadFlow(chain({ id: "writer", type: "field-raster-writer", ...settings }, sink("out")));
const frame = (more) => frameOn({ ...planGrid(2, 1), crs: "EPSG:32654" }, [1, 2], more);
const errorOf = (flow) => until(() => flow.errors("writer")[0]);

describe("field-raster-writer", () => {
  afterEach(unloadFlow);

  it("sends a PNG with its name and headers, and passes other properties on", async () => {
    const flow = await load();
    flow.send("writer", { payload: frame(), topic: "dose", mine: 1 });
    const { payload, filename, headers, time, mine } = await flow.messages("out").next();
    assert.deepEqual(payload, (await write(frame(), {}))[0].bytes);
    assert.deepEqual([filename, time, mine], ["2024-05-01T12-00-00.000Z_dose.png", NOON, 1]);
    assert.deepEqual(headers, { "content-type": "image/png", "content-disposition": `inline; filename="${filename}"` });
    await flow.statuses("writer").next(({ text }) => text === `${filename}, 1 kB`);
  });

  it("writes to its folder, whatever name a message brings", async () => {
    const [out, elsewhere] = [scratchFolder(), scratchFolder()];
    const flow = await load({ format: "geotiff", out });
    flow.send("writer", { payload: frame(), filename: join(elsewhere, "map.tif"), out: elsewhere });
    const { payload, filename } = await flow.messages("out").next();
    assert.equal(filename, join(out, "2024-05-01T12-00-00.000Z.tif"));
    assert.deepEqual([readFileSync(filename), readdirSync(elsewhere)], [payload, []]);
  });

  it("sends a movie's files as a sequence", async () => {
    const flow = await load({ format: "asc" });
    flow.send("writer", { payload: movieOf([frame(), frame()]) });
    const parts = (await flow.messages("out").take(2)).map(({ parts }) => `${parts.index} of ${parts.count}`);
    assert.deepEqual(parts, ["0 of 2", "1 of 2"]);
  });

  it("sends worldmap its two commands", async () => {
    const flow = await load({ format: "worldmap", title: "Dose" });
    flow.send("writer", { payload: frame() });
    const [hide, show] = await flow.messages("out").take(2);
    assert.deepEqual(hide.payload, { command: { hidelayer: "Dose" } });
    assert.match(show.payload.command.map.url, /^data:image\/png;base64,/);
  });

  it("writes a burst in order, and finishes it when it is stopped", async () => {
    const out = scratchFolder();
    const flow = await load({ format: "geotiff", out });
    for (let step = 0; step < 60; step++) flow.send("writer", { payload: frame({ end: NOON + step }) });
    const times = (await flow.messages("out").take(3)).map(({ time }) => time - NOON);
    await unloadFlow();
    assert.deepEqual([times, readdirSync(out).length], [[0, 1, 2], 60]);
  });

  it("says when two queries write one file", async () => {
    const flow = await load({ format: "asc", out: scratchFolder() });
    for (const start of [NOON - 1000, NOON - 2000]) flow.send("writer", { payload: frame({ start }) });
    assert.match(await errorOf(flow), /two queries wrote .* name their interpolators/);
  });

  it("names bad input and goes on", async () => {
    const flow = await load();
    flow.send("writer", { payload: { kind: "tile" } });
    assert.match(await errorOf(flow), /put a grid union/);
    flow.send("writer", { payload: frame() });
    await flow.messages("out").next();
  });

  it("names a bad setting", async () => {
    assert.match(await errorOf(await load({ min: 2, max: 1 })), /max: must be above min/);
  });
});
