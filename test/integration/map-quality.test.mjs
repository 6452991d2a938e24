import assert from "node:assert/strict";
import { chain, dashboard, sink } from "../support/flow.mjs";
import { isNear, mapNode, useDashboard } from "../support/map.mjs";
import { SITE, stations } from "../support/network.mjs";

describe("a map that knows its error", () => {
  const rig = useDashboard();

  it("shows the validate node's error, and marks the sensor that it flags", async () => {
    const readings = stations();
    const wild = Object.assign(readings[4], { value: 150 });
    const query = { index: "index", window: "1min", method: "auto", check: true };
    await rig.red.deploy([
      ...dashboard(),
      { id: "index", type: "field-index", ...SITE, size: 128 },
      { id: "adapter", type: "field-sensor-adapter", index: "index" },
      ...chain(
        { id: "query", type: "field-interpolator", ...query, validate: true },
        { id: "union", type: "field-grid-union", wires: [["frames"]] },
        mapNode("map", { wires: [] }),
      ),
      { id: "validate", type: "field-validate", ...query, wires: [["reports"], ["flags"]] },
      ...["frames", "reports", "flags"].map(sink),
    ]);
    rig.red.send("adapter", { payload: readings, complete: true });
    const [frame, report, flag] = await Promise.all(
      ["frames", "reports", "flags"].map(async (id) => (await rig.red.messages(id).next(undefined, 60_000)).payload),
    );
    assert.equal(flag.id, wild.id);
    const map = await rig.open("map");
    await map.says("facts", new RegExp(`60 sensors · 1 flagged · RMSE ${+report.rmse.toPrecision(2)} \\(n = 60\\)`));
    await map.part("field").waitFor();
    const place = await map.at(frame, wild.x, wild.y);
    const marks = (await map.look()).find((rgb) => isNear(rgb, [229, 23, 63], 20));
    assert.ok(marks.length > 20 && marks.every((at) => isNear(at, place, 14)));
  });
});
