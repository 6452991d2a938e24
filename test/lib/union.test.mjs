import assert from "node:assert/strict";
import { GridUnion } from "../../dist/lib/raster/union.js";

const tile = (id, index) => ({
  ...{ kind: "tile", column: index, row: 0, columns: 1, rows: 1, frame: 0, parts: { id, index, count: 2 } },
  header: { grid: { columns: 2, rows: 1 }, end: id },
  bands: { value: Buffer.alloc(4) },
});

describe("the grid union", () => {
  it("reports a window whose tiles have stopped coming, and lets go of it alone", () => {
    const reports = [];
    const union = new GridUnion((window) => reports.push(window));
    union.add(tile(1, 0), 10);
    union.add(tile(2, 0), 30);
    union.abandonBefore(20);
    assert.deepEqual([reports, union.waiting], [[{ end: 1, received: 1, count: 2, touched: 10 }], 1]);
    assert.equal(union.add(tile(2, 1), 40).end, 2);
  });
});
