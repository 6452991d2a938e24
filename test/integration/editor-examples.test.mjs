/* global RED */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { faults, useEditor } from "../support/editor.mjs";

const EXAMPLES = join(import.meta.dirname, "../../examples");
const files = readdirSync(EXAMPLES).filter((file) => file.endsWith(".json"));

describe("the examples in the editor's Import menu", () => {
  const editor = useEditor();

  it("exist", () => assert.notEqual(files.length, 0));

  for (const file of files) {
    it(`${file} imports with no invalid or unknown node, and loses no setting`, async () => {
      const page = await editor.open([]);
      await page.evaluate(() => RED.actions.invoke("core:show-import-dialog"));
      const dialog = page.locator("#red-ui-clipboard-dialog");
      await dialog.getByRole("link", { name: "Examples" }).click();
      const example = dialog.getByText(basename(file, ".json"), { exact: true });
      const folder = dialog.getByText("@spatial-field/");
      await folder.waitFor();
      if (!(await example.isVisible())) await folder.click();
      const loaded = page.waitForResponse((response) =>
        decodeURIComponent(response.url()).includes(basename(file, ".json")),
      );
      await example.click();
      await page.locator("#red-ui-clipboard-dialog-ok").click();
      await loaded;

      const ours = JSON.parse(readFileSync(join(EXAMPLES, file))).filter(({ type }) => /^(ui-)?field-/.test(type));
      await page.waitForFunction(
        (ids) => ids.every((id) => RED.nodes.node(id)),
        ours.map(({ id }) => id),
      );
      assert.deepEqual(await faults(page), []);
      const imported = await page.evaluate(() => RED.nodes.createCompleteNodeSet());
      for (const written of ours) {
        const node = imported.find(({ id }) => id === written.id);
        for (const name of Object.keys(written).filter((name) => !["x", "y", "z"].includes(name))) {
          assert.deepEqual(node[name], written[name], `${written.type}'s ${name}`);
        }
      }
    });
  }
});
