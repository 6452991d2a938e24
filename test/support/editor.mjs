// Drives the Node-RED editor as a user does.
/* global RED */
import { onTab } from "./flow.mjs";
import { useSite } from "./site.mjs";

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

/** Cancels any open forms, and puts a flow in the place of the editor's own, as when it loads. */
async function replaceFlow(page, flow) {
  while ((await page.locator(".red-ui-tray").count()) > 0) await closeForm(page, "cancel");
  await page.evaluate((flow) => {
    RED.nodes.clear();
    RED.nodes.import(flow);
    RED.workspaces.show(RED.nodes.getWorkspaceOrder()[0]);
    RED.view.redraw(true);
  }, flow);
}

/** `useSite`, with one editor for the suite. `open(flow)` returns its page with that flow on it, not yet deployed. */
export function useEditor() {
  let page;
  after(() => page?.close());
  const site = useSite();
  return Object.assign(site, {
    /** Every URL that the editor has asked for. */
    fetched: [],
    async open(flow) {
      if (!page) {
        page = await site.browser.open();
        page.on("request", (request) => site.fetched.push(request.url()));
        await page.goto(site.red.editorUrl);
        await editorReady(page);
      }
      await replaceFlow(page, onTab(flow));
      return page;
    },
  });
}
