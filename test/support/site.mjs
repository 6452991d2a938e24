// One Node-RED and one browser serve all the suites that need no settings of their own.
import assert from "node:assert/strict";
import { launchBrowser } from "./browser.mjs";
import { startNodeRed } from "./node-red.mjs";

const OPTIONS = {
  packages: ["node-red-contrib-web-worldmap"],
  // No form of ours uses Monaco, which takes longer to load than the rest of the editor.
  settings: { editorTheme: { tours: false, palette: { catalogues: [] }, codeEditor: { lib: "ace" } } },
};

let red, browser;
after(() => Promise.all([red?.stop(), browser?.close()]));

/**
 * Gives a suite `red`, without flows, and `browser`. A page from `visit(url, options)` is closed after its test.
 * Any test that leaves a console error fails.
 */
export function useSite() {
  const pages = [];
  const site = {
    async visit(url, options) {
      pages.push(await browser.open(url, options));
      return pages.at(-1);
    },
  };
  before(async () => {
    site.red = red ??= await startNodeRed(OPTIONS);
    site.browser = browser ??= await launchBrowser();
  });
  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.close()));
    assert.deepEqual(browser.errors.splice(0), []);
  });
  after(async () => {
    await red?.deploy([]);
    red?.forget();
  });
  return site;
}
