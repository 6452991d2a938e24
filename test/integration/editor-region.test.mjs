import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { closeForm, control, dragAcross, exported, faults, openForm, problem, useEditor } from "../support/editor.mjs";
import { dashboard } from "../support/flow.mjs";
import { until } from "../support/wait.mjs";

const index = (settings) => [{ id: "index", type: "field-index", ...settings }];
const boundsIn = async (form) => (await control(form, "bounds").inputValue()).split(",").map(Number);
const factsOf = (form) => form.locator(".field-facts dd").allTextContents();

function assertNear(actual, expected, tolerance) {
  assert.ok(
    expected.every((value, at) => Math.abs(actual[at] - value) <= tolerance),
    `${actual} is not ${expected}`,
  );
}

describe("the region in the index's form", () => {
  const editor = useEditor();

  async function drawAt(form, place) {
    await form.getByLabel("Go to latitude, longitude").fill(place);
    await form.getByRole("button", { name: "Draw region" }).click();
    const map = form.locator(".field-canvas");
    await dragAcross(map, [0.25, 0.25], [0.75, 0.75]);
    // The place is shown at zoom 10, where 360° are 2^18 pixels.
    return ((await map.boundingBox()).width / 4) * (360 / 2 ** 18);
  }

  it("is drawn, resized and moved on the map", async () => {
    const page = await editor.open(index({}));
    const form = await openForm(page, "index");
    assert.match(await problem(form, "bounds"), /set the region/);

    const half = await drawAt(form, "0, 33");
    const drawn = await boundsIn(form);
    assertNear([drawn[0], drawn[2], drawn[1] + drawn[3]], [33 - half, 33 + half, 0], 0.004);
    assert.equal(await problem(form, "bounds"), "");
    assert.match((await factsOf(form))[1], /EPSG:32[67]36/);

    await dragAcross(form.locator(".field-canvas"), [0.75, 0.75], [0.875, 0.75]);
    assertNear(await boundsIn(form), drawn.with(2, 33 + 1.5 * half), 0.006);
    await dragAcross(form.locator(".field-canvas"), [0.5625, 0.5], [0.4375, 0.5]);
    const moved = await boundsIn(form);
    assertNear(moved, drawn.with(0, 33 - 1.5 * half), 0.008);
    await closeForm(page);
    assert.equal((await exported(page, "index")).bounds, moved.join());
  });

  it("may be drawn across 180°", async () => {
    const form = await openForm(await editor.open(index({})), "index");
    const half = await drawAt(form, "-17, 180");
    const [west, , east] = await boundsIn(form);
    assertNear([west, east], [180 - half, -180 + half], 0.004);
    assert.equal(await problem(form, "bounds"), "");
  });

  it("shows the grid and its memory, and marks the node when there can be none", async () => {
    const page = await editor.open(index({ extent: [0, 0, 1000, 500], cell: 2 }));
    const form = await openForm(page, "index");
    const [grid, covers, memory] = await factsOf(form);
    assert.deepEqual([grid, covers], ["500 × 250 cells of 2m", "1km × 500m in a plan"]);
    assert.match(memory, /^488 kB per band.* 38.1 MB per million readings/);

    await control(form, "cell").fill("1cm");
    assert.match(await problem(form, "cell"), /100000 × 50000 cells; the limit is 8192/);
    await closeForm(page);
    assert.match((await faults(page)).join(), /Cell size: .*the limit is 8192/);
  });

  it("draws the coast from bundled outlines, and fetches tiles only when asked", async () => {
    const asked = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      response.setHeader("content-type", "image/svg+xml").end('<svg xmlns="http://www.w3.org/2000/svg"/>');
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      const tiles = `http://127.0.0.1:${server.address().port}/{z}/{x}/{y}`;
      const map = { id: "map", type: "ui-field-map", group: "group", tiles };
      const page = await editor.open([...index({ bounds: "140.5,37.1,141.5,37.7" }), ...dashboard(), map]);
      const form = await openForm(page, "index");
      // Japan lies to the west of this region's middle, and the Pacific to the east.
      const isLand = (share) =>
        form.locator("canvas.field-map-land").evaluate((canvas, share) => {
          return canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2, 1, 1).data[3] > 0;
        }, share);
      await until(() => isLand(0.4));
      assert.equal(await isLand(0.6), false);
      assert.deepEqual(asked, []);
      await form.getByLabel(/Fetch a street map from 127.0.0.1/).check();
      await until(() => asked.length > 0);
    } finally {
      server.close().closeAllConnections();
    }
  });
});
