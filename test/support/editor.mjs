// Drives the Node-RED editor as a user does.
/* global RED */
import assert from "node:assert/strict";
import { launchBrowser } from "./browser.mjs";
import { startNodeRed } from "./node-red.mjs";

/** Opens the editor of a `startNodeRed` in a `launchBrowser`, and waits for its flows. */
export async function openEditor(browser, red, options) {
  const page = await browser.open(red.editorUrl, options);
  await editorReady(page);
  return page;
}

export async function editorReady(page) {
  await page.locator(".red-ui-tab").first().waitFor();
  await page.locator("#red-ui-loading-progress").waitFor({ state: "hidden" });
}

/** The topmost edit form, once all its parts have loaded. */
export async function topForm(page, type) {
  const form = page.locator(`.field-form.field-ready[data-type="${type}"]`);
  await form.waitFor();
  // The tray slides in.
  await page.locator(".red-ui-tray-header").last().hover();
  return form;
}

/** Opens a node's or a config node's edit form. */
export async function openForm(page, id) {
  const type = await page.evaluate((id) => {
    const node = RED.nodes.node(id);
    if (node._def.category === "config") RED.editor.editConfig("", node.type, id);
    else RED.editor.edit(node);
    return node.type;
  }, id);
  return topForm(page, type);
}

export const row = (form, name) => form.locator(`[data-setting="${name}"]`);
export const control = (form, name) => form.locator(`[id$="-input-${name}"]`);
export const problem = (form, name) => row(form, name).locator(".field-problem").textContent();

/** Presses the topmost tray's Done, or `cancel`. */
export async function closeForm(page, action = "ok") {
  const button = await page.locator(`.red-ui-tray [id$="dialog-${action}"]`).last().elementHandle();
  await button.click();
  await page.waitForFunction((button) => !button.isConnected, button);
}

/** A node as it would be exported. */
export const exported = (page, id) =>
  page.evaluate((id) => RED.nodes.createCompleteNodeSet().find((node) => node.id === id), id);

/** What the editor holds against each node that is invalid or of an unknown type. */
export function faults(page) {
  return page.evaluate(() => {
    const found = [];
    const look = ({ id, type, name, valid, validationErrors }) => {
      if (type === "unknown") found.push(`${id}: unknown type ${name}`);
      else if (valid === false) found.push(`${id}: ${validationErrors.join("; ")}`);
    };
    RED.nodes.eachNode(look);
    RED.nodes.eachConfig(look);
    return found;
  });
}

export async function deploy(page) {
  const answer = page.waitForResponse(
    (response) => response.url().endsWith("/flows") && response.request().method() === "POST",
  );
  await page.locator("#red-ui-header-button-deploy").click();
  if (!(await answer).ok()) throw new Error(`Deploy failed: ${await (await answer).text()}`);
}

/** Drags across an element, between points given as shares of its width and height. */
export async function dragAcross(element, from, to) {
  const { mouse } = element.page();
  await mouse.move(...(await pointIn(element, from)));
  await mouse.down();
  await mouse.move(...(await pointIn(element, to)), { steps: 4 });
  await mouse.up();
}

/** The page's x and y of a point given as shares of an element's width and height. */
export async function pointIn(element, [across, down]) {
  await element.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await element.boundingBox();
  return [x + across * width, y + down * height];
}

/**
 * Gives a suite one Node-RED and one browser, and fails any test that leaves a console error.
 * `open(flow)` deploys a flow and returns a page with the editor on it.
 */
export function useEditor(options) {
  const suite = {
    async open(flow) {
      await suite.red.deploy(flow);
      return (suite.page = await openEditor(suite.browser, suite.red));
    },
  };
  before(async () => {
    [suite.red, suite.browser] = await Promise.all([startNodeRed(options), launchBrowser()]);
  });
  afterEach(async () => {
    await suite.page?.context().close();
    assert.deepEqual(suite.browser.errors.splice(0), []);
  });
  after(() => Promise.all([suite.browser?.close(), suite.red?.stop()]));
  return suite;
}
