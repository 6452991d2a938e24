import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { editorReady, openForm } from "../support/editor.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { useSite } from "../support/site.mjs";

const { hashSync } = createRequire(import.meta.resolve("node-red"))("bcryptjs");

describe("an editor behind a login", () => {
  const adminAuth = {
    type: "credentials",
    users: [{ username: "admin", password: hashSync("test", 4), permissions: "*" }],
  };
  let red;
  before(async () => {
    const flows = [{ id: "index", type: "field-index", bounds: "13,52,14,53" }];
    red = await startNodeRed({ flows, settings: { httpAdminRoot: "/admin", adminAuth } });
  });
  after(() => red?.stop());
  const site = useSite();

  it("shows a form's map after the login", async () => {
    const page = await site.visit(red.editorUrl);
    await page.locator("#node-dialog-login-submit").waitFor();
    await page.locator("#node-dialog-login-username").fill("admin");
    await page.locator("#node-dialog-login-password").fill("test");
    // The refusal that led to the login is Node-RED's own.
    assert.ok(site.browser.errors.splice(0).every((error) => error.includes("401")));
    await page.locator("#node-dialog-login-submit").click();
    await editorReady(page);

    const outlines = page.waitForResponse(/\/admin\/resources\/.*\/outlines\/4-/);
    const form = await openForm(page, "index");
    assert.ok((await outlines).ok());
    assert.match(await form.locator(".field-facts").textContent(), /EPSG:32633/);
  });
});
