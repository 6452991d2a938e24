import assert from "node:assert/strict";
import { closeForm, control, deploy, faults, pointIn, row, topForm, useEditor } from "../support/editor.mjs";
import { dashboard } from "../support/flow.mjs";
import { until } from "../support/wait.mjs";

describe("a flow built from the palette", () => {
  const editor = useEditor();

  it("ends in a live map", async () => {
    const page = await editor.open(dashboard());
    const canvas = page.locator("#red-ui-workspace-chart");
    const placed = page.locator(".red-ui-flow-node-group");

    async function drag(from, to) {
      await page.mouse.move(...from);
      await page.mouse.down();
      await page.mouse.move(...to, { steps: 5 });
      await page.mouse.up();
    }
    const middleOf = (element) => pointIn(element, [0.5, 0.5]);

    let last;
    /** Drags a node in, wires it to the one before, and fills in its form. */
    async function add(type, fill) {
      const count = await placed.count();
      const source = await middleOf(page.locator(`.red-ui-palette-node[data-palette-type="${type}"]`));
      await drag(source, await pointIn(canvas, [0.15 + 0.17 * count, 0.1 + 0.12 * count]));
      const node = page.locator(`[id="${await placed.nth(count).getAttribute("id")}"]`);
      if (last) {
        const output = await middleOf(last.locator(".red-ui-flow-port-output").first());
        await drag(output, await middleOf(node.locator(".red-ui-flow-port-input")));
      }
      last = node;
      if (!fill) return;
      await page.mouse.dblclick(...(await middleOf(node.locator(".red-ui-flow-node"))));
      await fill(await topForm(page, type));
      await closeForm(page);
    }

    await add("field-simulator", async (form) => {
      await control(form, "sensors").fill("100");
      await control(form, "interval").fill("1s");
    });
    await add("field-sensor-adapter", async (form) => {
      await row(form, "index").locator(".fa-plus").click();
      const index = await topForm(page, "field-index");
      await control(index, "bounds").fill("140.2,37.1,141.1,37.75");
      await control(index, "size").fill("128");
      await closeForm(page);
    });
    await add("field-interpolator", async (form) => {
      await control(form, "index").selectOption({ label: "index 140.2,37.1,141.1,37.75" });
      await control(form, "slide").fill("1s");
    });
    await add("field-grid-union");
    await add("ui-field-map", async (form) => {
      await control(form, "group").selectOption("group");
      await control(form, "title").fill("Dose rate");
    });
    assert.deepEqual(await faults(page), []);
    await deploy(page);

    await page.goto(`${editor.red.url}/dashboard/page`);
    await page.locator('.field-map[data-state="live"]', { hasText: "Dose rate" }).waitFor();
    const value = await until(async () => {
      await page.locator(".field-map-stage").hover();
      return Number(await page.locator(".field-map-readout data").getAttribute("value"));
    });
    assert.ok(value > 0.05 && value < 25, `${value} lies between the simulator's background and its peak`);
  });
});
