// For tests of the dashboard map: frames from the real engine, and what a person sees of the widget.
import assert from "node:assert/strict";
import sharp from "sharp";
import { extentOf } from "../../dist/lib/model/grid.js";
import { testEngine } from "./engine.mjs";
import { dashboard, sink } from "./flow.mjs";
import { useSite } from "./site.mjs";
import { until } from "./wait.mjs";

export const NOON = Date.UTC(2025, 0, 1, 12);

/** The engine's result for readings taken at `time`, unless they have their own. */
export async function rasterOf(region, readings, query = {}, time = NOON) {
  const engine = testEngine({ size: 64, clock: "replay", ...region });
  const rejects = engine.insert(
    readings.map((reading, at) => ({ id: `s${at}`, time, ...reading })),
    { more: true },
  );
  assert.deepEqual(rejects, []);
  return engine.evaluate({ window: "1min", ...query }, time).finally(engine.close);
}

/** One map widget on a page. Positions are the page's pixels. */
export class MapView {
  constructor(page, id) {
    this.page = page;
    this.root = page.locator(`#nrdb-ui-widget-${id}`);
  }

  part = (name) => this.root.locator(`.field-map-${name}`);
  button = (name) => this.root.getByRole("button", { name, exact: true });

  async says(name, pattern) {
    let text;
    const read = async () => pattern.test((text = (await this.part(name).allInnerTexts()).join()));
    await until(read, () => `${pattern} in the ${name}, which says "${text}"`);
  }

  shows = (time) => this.root.locator(`time[datetime="${new Date(time).toJSON()}"]`).waitFor({ timeout: 15_000 });

  /** Where a point of a plan lies. */
  async at({ grid }, x, y) {
    const [west, south, east, north] = extentOf(grid);
    const box = await this.part("field").boundingBox();
    return [box.x + ((x - west) / (east - west)) * box.width, box.y + ((north - y) / (north - south)) * box.height];
  }

  /** The exact value that the readout stands for. */
  async valueAt(position) {
    await this.page.mouse.move(...position);
    return Number((await this.part("readout").locator("data").getAttribute("value")) ?? NaN);
  }

  /** The screen: `rgb([x, y])`, and `find(wanted)` for the map's pixels whose colour it accepts. */
  async look() {
    await this.page.mouse.move(0, 0);
    const stage = await this.part("stage").boundingBox();
    const { data, info } = await sharp(await this.page.screenshot())
      .raw()
      .toBuffer({ resolveWithObject: true });
    const rgb = ([x, y]) => {
      const at = (Math.floor(y) * info.width + Math.floor(x)) * info.channels;
      return [data[at], data[at + 1], data[at + 2]];
    };
    const find = (wanted) => {
      const found = [];
      // The buttons are on the left.
      for (let x = Math.ceil(stage.x) + 60.5; x < stage.x + stage.width; x++) {
        for (let y = Math.ceil(stage.y) + 0.5; y < stage.y + stage.height; y++) {
          if (wanted(rgb([x, y]), [x, y])) found.push([x, y]);
        }
      }
      return found;
    };
    return { rgb, find };
  }
}

export const isNear = (a, b, tolerance) => a.every((part, at) => Math.abs(part - b[at]) <= tolerance);

export function assertNear(actual, expected, tolerance) {
  assert.ok(isNear(actual, expected, tolerance), `${actual} is not within ${tolerance} of ${expected}`);
}

export const mapNode = (id, settings) => ({ id, type: "ui-field-map", group: "group", wires: [["out"]], ...settings });

/** Dashboard's service worker only adds a notice that covers a corner. */
export const PAGE = { serviceWorkers: "block", locale: "en-GB", timezoneId: "UTC" };

let maps = 0;

/** `useSite`, with maps to look at. */
export function useDashboard() {
  const rig = Object.assign(useSite(), {
    /** Deploys a new map, sends it a raster if there is one, and opens it. */
    async show(settings, raster, { page, colors } = {}) {
      const id = `map${++maps}`;
      await rig.red.deploy([...dashboard(colors), mapNode(id, settings), sink("out")]);
      if (raster) rig.red.send(id, { payload: raster });
      const view = await rig.open(id, page);
      await (raster ? view.part("field").waitFor() : view.says("notice", /Waiting/));
      return view;
    },
    async open(id, options) {
      const page = await rig.visit(`${rig.red.url}/dashboard/page`, { ...PAGE, ...options });
      return Object.assign(new MapView(page, id), { id, send: (payload) => rig.red.send(id, { payload }) });
    },
  });
  return rig;
}
