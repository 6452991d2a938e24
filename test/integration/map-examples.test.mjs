import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deploy, editorReady } from "../support/editor.mjs";
import { MapView, PAGE, useDashboard } from "../support/map.mjs";
import { until } from "../support/wait.mjs";

const EXAMPLES = [
  {
    name: "city-air-quality",
    path: "air",
    title: /PM2\.5\s*µg\/m³/,
    sensors: 220,
    range: [4, 160],
    part: "categories",
  },
  {
    name: "building-temperature",
    path: "building",
    title: /temperature\s*°C/,
    sensors: 60,
    range: [19, 31],
    part: "plan",
  },
];

describe("the map's examples, imported in the editor", () => {
  const rig = useDashboard();

  let flow;

  // The second joins the first, as it would for someone who tries both.
  before(async () => {
    const editor = await rig.browser.open(rig.red.editorUrl);
    await editorReady(editor);
    for (const { name } of EXAMPLES) {
      const json = readFileSync(new URL(`../../examples/${name}.json`, import.meta.url), "utf8");
      await editor.evaluate((nodes) => void window.RED.view.importNodes(nodes, { generateIds: true }), json);
    }
    // Dashboard merges the bases a moment later.
    const nodes = () => editor.evaluate(() => window.RED.nodes.createCompleteNodeSet());
    await until(async () => (flow = await nodes()).filter(({ type }) => type === "ui-base").length === 1, "one base");
    await deploy(editor);
    await editor.close();
  });

  for (const [at, { name, path, title, sensors, range, part }] of EXAMPLES.entries()) {
    it(`${name} shows a live map`, async () => {
      const url = `${rig.red.url}/dashboard/${path}`;
      await until(async () => (await fetch(url)).ok);
      const page = await rig.visit(url, PAGE);
      const map = new MapView(page, flow.filter(({ type }) => type === "ui-field-map")[at].id);
      await map.says("facts", new RegExp(`^${sensors} sensors`));
      await map.says("title", title);
      await map.says("state", /Live/);
      assert.ok(await map.part(part).isVisible());

      const { x, y, width, height } = await map.part("field").boundingBox();
      const middle = [x + width / 2, y + height / 2];
      const first = await map.valueAt(middle);
      assert.ok(first > range[0] && first < range[1], String(first));
      await until(async () => (await map.valueAt(middle)) !== first, "the map to change");
    });
  }
});
