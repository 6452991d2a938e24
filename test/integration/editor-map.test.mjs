import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import sharp from "sharp";
import { closeForm, control, deploy, exported, faults, openForm, problem, row, useEditor } from "../support/editor.mjs";
import { FLOOR_PLAN, FLOOR_PLAN_URL } from "../support/floor-plan.mjs";
import { chain, dashboard } from "../support/flow.mjs";

const FLOW = [
  ...dashboard(),
  { id: "index", type: "field-index", extent: "0,0,60,40" },
  ...chain(
    { id: "interpolator", type: "field-interpolator", index: "index" },
    { id: "union", type: "field-grid-union", wires: [["writer"]] },
    { id: "map", type: "ui-field-map", group: "group" },
  ),
  { id: "writer", type: "field-raster-writer" },
];

describe("the forms of the map and the writer", () => {
  const editor = useEditor();
  const upload = (form, name, mimeType, buffer) =>
    form.locator("[type=file]").setInputFiles({ name, mimeType, buffer });
  const lowestColour = (form) =>
    form.locator(".field-legend canvas").evaluate((bar) => [...bar.getContext("2d").getImageData(0, 0, 1, 1).data]);

  it("previews the colour scale with its range or its bands", async () => {
    const page = await editor.open(FLOW);
    const form = await openForm(page, "writer");
    const ticks = () => form.locator(".field-map-ticks span").allTextContents();
    assert.deepEqual(await lowestColour(form), [0x44, 0x01, 0x54, 255]);

    await control(form, "min").fill("10");
    await control(form, "max").fill("30");
    assert.deepEqual(await ticks(), ["10", "15", "20", "25", "30"]);
    await control(form, "max").fill("5");
    assert.equal(await problem(form, "max"), "Maximum: must be above min");
    await control(form, "max").fill("");

    await form.getByRole("button", { name: "us-pm25" }).click();
    assert.deepEqual(await ticks(), ["9", "35.4", "55.4", "125.4", "225.4"]);
    assert.deepEqual(await lowestColour(form), [0, 0xe4, 0, 255]);
    await control(form, "format").selectOption("geotiff");
    assert.equal(await row(form, "scale").isVisible(), false);
    await closeForm(page);
    assert.equal((await exported(page, "writer")).scale, "us-pm25");
  });

  it("takes a floor plan from a file, and says when it does not suit the extent", async () => {
    const page = await editor.open(FLOW);
    const form = await openForm(page, "map");
    await upload(form, "notes.png", "image/png", Buffer.from("no picture"));
    await form.getByText("notes.png is not a picture").waitFor();
    await upload(form, "floor.svg", "image/svg+xml", Buffer.from(FLOOR_PLAN));
    await form.getByText("600 × 300 pixels over 60m × 40m. It will be stretched: an extent 30m high").waitFor();
    await closeForm(page);
    assert.equal((await exported(page, "map")).floorPlan, FLOOR_PLAN_URL);

    await (await openForm(page, "map")).getByRole("button", { name: "Remove" }).click();
    await closeForm(page);
    assert.equal((await exported(page, "map")).floorPlan, "");
  });

  it("shrinks a floor plan that would be too large to deploy", async () => {
    const raw = { width: 600, height: 400, channels: 3 };
    const photo = await sharp(randomBytes(600 * 400 * 3), { raw })
      .resize(3000)
      .png({ compressionLevel: 0 })
      .toBuffer();
    assert.ok(photo.length > 5e6);
    const page = await editor.open(FLOW);
    const form = await openForm(page, "map");
    await upload(form, "photo.png", "image/png", photo);
    await form.getByText("2400 × 1600 pixels over 60m × 40m.").waitFor();
    await closeForm(page);
    assert.deepEqual(await faults(page), []);
    await deploy(page);
  });

  it("sizes the map with Dashboard's own picker", async () => {
    const page = await editor.open(FLOW.map((node) => (node.id === "map" ? { ...node, width: 6, height: 8 } : node)));
    const form = await openForm(page, "map");
    assert.equal((await control(form, "sizer").textContent()).trim(), "6 x 8");
    await closeForm(page);
    const { group, width, height } = await exported(page, "map");
    assert.deepEqual({ group, width, height }, { group: "group", width: 6, height: 8 });
  });
});
