// From a frame leaving the grid union to its pixels in Chromium, over loopback, and the bytes that the browser gets.
// The time includes handing the frame to Node-RED's process. Usage: node dist/bench/widget.js
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import { createSimulator, type Frame, SpatialField } from "../lib/library.js";
import { SECOND } from "../lib/model/units.js";
import { median, printTable } from "./measure.js";
import { loadSupport } from "./support.js";

const START = Date.UTC(2025, 0, 1);
const WARM_UP = 4;
const RUNS = 11;
/** 512×512 cells around Fukushima. */
const REGION = { crs: "EPSG:32654", extent: "428000,4100000,510000,4182000" };

const CASES = [
  { name: "field alone", sensors: 2000, dots: 0, map: {} },
  { name: "2,000 dots, fading (defaults)", sensors: 2000, dots: 2000, map: {} },
  { name: "2,000 dots, fading, contours", sensors: 2000, dots: 2000, map: { showContours: true } },
  { name: "20,000 dots, fading", sensors: 20_000, dots: 20_000, map: {} },
];

/** Resolves with the time just after the browser has drawn the next frame. */
const NEXT_PAINT = `void (window.painted = new Promise((resolve) => {
  const afterPaint = () => requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  const observer = new MutationObserver(() => (observer.disconnect(), afterPaint()));
  observer.observe(document.querySelector(".field-map-time"), { attributes: true });
}))`;

/** What this uses of the tests' helpers, which are plain JavaScript. */
interface Support {
  dashboard(): object[];
  launchBrowser(): Promise<{ open(url?: string, options?: object): Promise<Page>; close(): Promise<void> }>;
  startNodeRed(): Promise<{
    url: string;
    deploy(flow: object[]): Promise<void>;
    send(id: string, message: object): void;
    stop(): Promise<void>;
  }>;
}

async function framesOf(sensors: number, dots: number): Promise<Frame[]> {
  const field = new SpatialField({ ...REGION, clock: "replay" });
  const simulator = createSimulator({ sensors }, START);
  const frames: Frame[] = [];
  for (let end = START + 20 * SECOND; frames.length < WARM_UP + RUNS; end += 2 * SECOND) {
    field.insert(simulator.read(end));
    frames.push((await field.raster({ window: "20s", dots }, end)) as Frame);
  }
  await field.close();
  return frames;
}

/** The CPU time that all of Chromium's processes have used, which a busy machine changes little. */
async function cpuMsOf(page: Page): Promise<number> {
  const session = await (page.context().browser() as Browser).newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * SECOND, 0);
}

async function main(): Promise<void> {
  const { dashboard, launchBrowser, startNodeRed } = await loadSupport<Support>("flow", "browser", "node-red");
  const [red, browser] = await Promise.all([startNodeRed(), launchBrowser()]);
  const rows: (string | number)[][] = [];
  try {
    for (const { name, sensors, dots, map } of CASES) {
      const frames = await framesOf(sensors, dots);
      const id = `map${rows.length}`;
      await red.deploy([...dashboard(), { id, type: "ui-field-map", group: "group", ...map }]);
      const page = await browser.open(undefined, { serviceWorkers: "block" });
      let received = 0;
      page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => (received += payload.length)));
      await page.goto(`${red.url}/dashboard/page`);
      await page.waitForSelector(".field-map-time", { state: "attached" });

      const runs: { ms: number; bytes: number }[] = [];
      let cpu = 0;
      for (const payload of frames) {
        await sleep(200);
        if (runs.length === WARM_UP) cpu -= await cpuMsOf(page);
        await page.evaluate(NEXT_PAINT);
        const [start, before] = [Date.now(), received];
        red.send(id, { payload });
        runs.push({ ms: (await page.evaluate<number>("window.painted")) - start, bytes: received - before });
      }
      cpu += await cpuMsOf(page);
      await page.close();
      const times = runs.slice(WARM_UP).map(({ ms }) => ms);
      const bytes = median(runs.slice(WARM_UP).map(({ bytes }) => bytes));
      rows.push([name, median(times), Math.max(...times), Math.round(cpu / RUNS), Math.round(bytes / 1000)]);
    }
  } finally {
    await Promise.all([browser.close(), red.stop()]);
  }
  printTable(["512×512 cells (1,049 kB)", "median ms to pixels", "slowest ms", "browser CPU ms", "kB sent"], rows);
}

void main();
