import assert from "node:assert/strict";
import { definitions } from "../../dist/nodes/definitions.js";
import { parseAsc } from "../support/asc.mjs";
import { chain, sink } from "../support/flow.mjs";
import { loadFlow, unloadFlow } from "../support/node-red.mjs";

const READINGS = [
  { x: 0.5, y: 0.5, value: 1, time: "2025-01-01T12:00:00Z" },
  { x: 2.5, y: 0.5, value: 5, time: "2025-01-01T12:00:00Z" },
];
const NUMBERS = {
  index: { crs: 32633, extent: [0, 0, 3, 1], cell: 1, lateness: 0 },
  interpolator: { k: 2, power: 2, frames: 1, radius: 1000, anisotropy: 0.5 },
};
const asText = (settings) => Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, ` ${value}`]));

/** A node with `blank` for every setting that it is not given. */
function node(id, type, blank, given) {
  const names = Object.keys(definitions.find((definition) => definition.type === type).settings);
  return { id, type, ...Object.fromEntries(names.map((name) => [name, blank])), ...given };
}

const flowWith = (blank, { index, interpolator, writer }) => [
  node("index", "field-index", blank, { clock: "replay", ...index }),
  ...chain(
    node("adapter", "field-sensor-adapter", blank, { index: "index" }),
    node("interpolator", "field-interpolator", blank, { index: "index", ...interpolator }),
    node("union", "field-grid-union"),
    node("writer", "field-raster-writer", blank, { format: "asc", ...writer }),
    sink("out"),
  ),
];

describe("a flow written by hand", () => {
  afterEach(unloadFlow);

  for (const [name, blank, settings] of [
    ["missing settings and JSON numbers", undefined, NUMBERS],
    [
      "empty settings and numbers as text",
      "",
      { index: asText(NUMBERS.index), interpolator: asText(NUMBERS.interpolator) },
    ],
    ["null for all but its region", null, { index: { extent: "0,0,3,1", size: 3 } }],
  ]) {
    it(`makes its map with ${name}`, async () => {
      const flow = await loadFlow(flowWith(blank, settings));
      assert.deepEqual(["index", "adapter", "interpolator", "writer"].flatMap(flow.errors), []);
      flow.send("adapter", { payload: READINGS, complete: true });
      assert.deepEqual(parseAsc((await flow.messages("out").next()).payload.toString()).cells, [1, 3, 5]);
    });
  }

  it("starts every other node that needs no setting", async () => {
    const simple = definitions.filter(
      ({ config, widget, settings }) => !config && !widget && !Object.values(settings).some(({ required }) => required),
    );
    for (const blank of [undefined, "", null]) {
      const nodes = simple.map(({ type }) => node(type, type, blank, { index: "index" }));
      const flow = await loadFlow([node("index", "field-index", blank, { bounds: "140,37,141,38" }), ...nodes]);
      for (const { id } of nodes) assert.deepEqual([id, flow.node(id).type, flow.errors(id)], [id, id, []]);
    }
  });

  it("names an environment variable that is not set, rather than take it for a folder", async () => {
    const flow = await loadFlow(flowWith("", { ...NUMBERS, writer: { out: "${NO_SUCH_FOLDER}" } }));
    assert.deepEqual(flow.errors("writer"), ["out: the environment variable ${NO_SUCH_FOLDER} is not set"]);
  });
});
