import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { editorReady, openForm, useEditor } from "../support/editor.mjs";

const { hashSync } = createRequire(import.meta.resolve("node-red"))("bcryptjs");

describe("an editor behind a login", () => {
  const adminAuth = {
    type: "credentials",
    users: [{ username: "admin", password: hashSync("test", 4), permissions: "*" }],
  };
  const editor = useEditor({
    flows: [{ id: "index", type: "field-index", bounds: "13,52,14,53" }],
    settings: { httpAdminRoot: "/admin", adminAuth },
  });

  it("shows a form's map after the login", async () => {
    const page = (editor.page = await editor.browser.open(editor.red.editorUrl));
    await page.locator("#node-dialog-login-username").fill("admin");
    await page.locator("#node-dialog-login-password").fill("test");
    // The refusal that led to the login is Node-RED's own.
    assert.ok(editor.browser.errors.splice(0).every((error) => error.includes("401")));
    await page.locator("#node-dialog-login-submit").click();
    await editorReady(page);

    const outlines = page.waitForResponse(/\/admin\/resources\/.*\/outlines\/4-/);
    const form = await openForm(page, "index");
    assert.ok((await outlines).ok());
    assert.match(await form.locator(".field-facts").textContent(), /EPSG:32633/);
  });
});
