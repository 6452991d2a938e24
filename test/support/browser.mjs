import { chromium } from "playwright-core";
import { findProgram } from "./program.mjs";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Nothing leaves the machine. Playwright's routes could see to that too, but they slow every request.
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

const isLocal = (url) => ["", "127.0.0.1", "localhost"].includes(url.hostname);

/**
 * Launches headless Chromium. `open(url, options)` gives a Playwright page in a context of its own, made with those
 * options. `errors` collects console errors, uncaught exceptions, and requests that would leave the machine.
 */
export async function launchBrowser() {
  const browser = await chromium.launch({ executablePath: findProgram("chromium"), args: FLAGS });
  const errors = [];
  return {
    errors,
    async open(url, options) {
      const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
      page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
      page.on("console", (line) => line.type() === "error" && errors.push(`${line.text()} (${line.location().url})`));
      page.on("request", (request) => isLocal(new URL(request.url())) || errors.push(`Request for ${request.url()}`));
      if (url) await page.goto(url);
      return page;
    },
    close: () => browser.close(),
  };
}
