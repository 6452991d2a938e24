import assert from "node:assert/strict";
import {
  closeForm,
  control,
  deploy,
  dragAcross,
  faults,
  openForm,
  pointIn,
  problem,
  row,
  topForm,
  useEditor,
} from "../support/editor.mjs";
import { FLOOR_PLAN_URL } from "../support/floor-plan.mjs";
import { chain, dashboard, sink } from "../support/flow.mjs";
import { until } from "../support/wait.mjs";

const flow = (region, settings) => [
  ...dashboard(),
  { id: "index", type: "field-index", size: 60, lateness: 0, ...region },
  ...chain(
    { id: "adapter", type: "field-sensor-adapter", index: "index", ...settings },
    { id: "interpolator", type: "field-interpolator", index: "index", window: "1min", slide: "500ms" },
    { id: "union", type: "field-grid-union", wires: [["frames"]] },
    { id: "map", type: "ui-field-map", group: "group", floorPlan: FLOOR_PLAN_URL },
  ),
  sink("frames"),
];
const BERLIN = { bounds: "13,52,14,53" };

describe("the sensor adapter's form", () => {
  const editor = useEditor();
  const lastRow = async (form) => (await control(form, "positions").inputValue()).split("\n").at(-1).split(",");
  const assertNear = (cells, expected, tolerance) =>
    assert.ok(
      expected.every((value, at) => Math.abs(cells[at] - value) <= tolerance),
      `${cells} is not ${expected}`,
    );

  it("shows the reading that a sample gives, as the settings change", async () => {
    const form = await openForm(await editor.open(flow(BERLIN)), "adapter");
    const outcome = form.locator(".field-outcome");
    const sample = form.getByLabel("Try a sample");
    await sample.fill('{"id":"<img src=x>","lat":52.5,"lon":13.4,"time":"2024-05-01T12:00:00+02:00","air":{"pm":7.5}}');
    assert.match(await outcome.textContent(), /^0 readings, 1 reject.*value/);

    await control(form, "value").fill("air.pm");
    const cells = ["<img src=x>", "2024-05-01T10:00:00Z", "lon 13.4, lat 52.5", "7.5"];
    assert.deepEqual(await outcome.locator("td").allTextContents(), cells);

    await control(form, "value").fill("");
    await sample.fill('id;lat;lon;value\n"a;b";52,5;13,4;1,5\nc;52,6;13,5;n/a');
    assert.deepEqual(await outcome.locator("td").allTextContents(), ["a;b", "on arrival", "lon 13.4, lat 52.5", "1.5"]);
    assert.match(await outcome.locator(".field-problem").textContent(), /n\/a/);
  });

  it("marks a fault in the expression where it stands, and reads the sample through a good one", async () => {
    const page = await editor.open(flow(BERLIN));
    let form = await openForm(page, "adapter");
    await form.locator("summary").click();
    await control(form, "expression").fill('{\n  "value": payload.v ]\n}');
    assert.match(await problem(form, "expression"), /^JSONata: line 2, column 22: Expected "}"/);
    assert.equal(await form.locator(".field-code-letters .fault").textContent(), "]");
    await closeForm(page);
    assert.match((await faults(page)).join(), /adapter: JSONata: line 2/);

    form = await openForm(page, "adapter");
    await control(form, "expression").fill('{"value": payload.v * 2, "lon": 13.4, "lat": 52.5}');
    await form.getByLabel("Try a sample").fill('{"v": 21}');
    await form.locator(".field-outcome td", { hasText: /^42$/ }).waitFor();
    await closeForm(page);
    assert.deepEqual(await faults(page), []);
  });

  it("places, moves and removes sensors on the floor plan, and the map has them there", async () => {
    const page = await editor.open(flow({ extent: "0,0,60,30" }));
    const form = await openForm(page, "adapter");
    const plan = form.locator("img.leaflet-image-layer");
    const id = form.getByLabel("Sensor id");

    await id.fill("room-09");
    await page.mouse.click(...(await pointIn(plan, [0.25, 0.2])));
    assert.match(await control(form, "positions").inputValue(), /^id,x,y\nroom-09,/);
    assertNear((await lastRow(form)).slice(1), [15, 24], 0.3);
    await page.mouse.click(...(await pointIn(plan, [0.5, 0.5])));
    assert.equal((await lastRow(form))[0], "room-10");
    await form.getByTitle("room-10").click();
    await form.getByRole("button", { name: "Remove" }).click();
    assert.equal((await lastRow(form))[0], "room-09");

    const odd = '<b>hall, "east"</b>';
    await id.fill(odd);
    await page.mouse.click(...(await pointIn(plan, [0.5, 0.5])));
    await dragAcross(plan, [0.5, 0.5], [0.75, 0.9]);
    await until(async () => (await form.locator(".field-sensor-label").allTextContents()).join() === `room-09,${odd}`);
    await closeForm(page);
    await deploy(page);

    await until(async () => {
      editor.red.send("adapter", { payload: { id: odd, value: 21 } });
      return editor.red.messages("frames").all.some(({ payload }) => payload.readings > 0);
    });
    const { sensors } = (await editor.red.messages("frames").next(({ payload }) => payload.readings > 0)).payload;
    assert.deepEqual(sensors.ids, [odd]);
    assertNear([sensors.rows.readDoubleLE(0), sensors.rows.readDoubleLE(8)], [45, 3], 0.3);
  });

  it("places sensors by longitude and latitude, and leaves a faulty table alone", async () => {
    const page = await editor.open(flow(BERLIN));
    const form = await openForm(page, "adapter");
    await form.getByRole("button", { name: "Place sensors on a map" }).click();
    await form.getByLabel("Sensor id").fill("a1");
    const middle = await pointIn(form.locator(".field-region-edge"), [0.5, 0.5]);
    await page.mouse.click(...middle);
    assert.match(await control(form, "positions").inputValue(), /^id,lon,lat\n/);
    assertNear((await lastRow(form)).slice(1), [13.5, 52.5], 0.02);

    await control(form, "positions").fill("id,lon,lat\na1,13.5,north");
    assert.match(await problem(form, "positions"), /north/);
    await page.mouse.click(...(await pointIn(form.locator(".field-region-edge"), [0.3, 0.3])));
    assert.deepEqual(await lastRow(form), ["a1", "13.5", "north"]);
  });

  it("follows the index when it is edited from the adapter's form", async () => {
    const page = await editor.open(flow({ extent: "0,0,60,30" }));
    const form = await openForm(page, "adapter");
    await row(form, "index").locator(".fa-pencil").click();
    await control(await topForm(page, "field-index"), "extent").fill("100,0,160,30");
    await closeForm(page);
    await (await topForm(page, "field-sensor-adapter")).getByLabel("Sensor id").fill("a1");
    await page.mouse.click(...(await pointIn(form.locator("img.leaflet-image-layer"), [0.25, 0.5])));
    assertNear((await lastRow(form)).slice(1), [115, 15], 0.3);
  });
});
