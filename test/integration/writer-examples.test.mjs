import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { readGeoTiff } from "../../dist/lib/formats/geotiff/read.js";
import { findProgram } from "../support/program.mjs";
import { useSite } from "../support/site.mjs";
import { until } from "../support/wait.mjs";

const example = (name) => JSON.parse(readFileSync(new URL(`../../examples/${name}.json`, import.meta.url)));
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());

describe("the writer's examples", () => {
  const site = useSite();
  let red;
  // Together, so that their windows pass at the same time.
  before(async () => {
    red = site.red;
    // Without its background, worldmap's page asks nothing of other hosts.
    const offline = (node) => (node.type === "worldmap" ? { ...node, layer: "", maplist: "" } : node);
    await red.deploy(["worldmap", "movie", "geotiff-archive"].flatMap(example).map(offline));
  });

  const served = (path) => until(() => fetch(red.url + path).then((response) => response.ok && response), path, 30_000);

  it("archives GeoTIFFs and serves them", async () => {
    const list = async () => (await served("/archive")).json();
    const [name] = await until(() => list().then((names) => names.length > 1 && names), "two maps", 30_000);
    const response = await served(`/archive/${name}`);
    assert.equal(response.headers.get("content-type"), "image/tiff");
    const path = join(red.userDir, "geotiff-archive", name);
    assert.deepEqual(await bytesOf(response), readFileSync(path));
    const dose = Number(execFileSync(findProgram("gdallocationinfo"), ["-valonly", "-wgs84", path, "141.02", "37.42"]));
    assert.ok(dose > 5 && dose < 25, `${dose} at the source`);
    assert.ok((await readGeoTiff(await bytesOf(await served("/archive/latest.tif")))).readings > 1000);

    assert.doesNotMatch(red.log(), /\[error\]/);
    for (const other of ["..%2Fflows.json", "2001-01-01T00-00-00.000Z.tif"]) {
      assert.equal((await fetch(`${red.url}/archive/${other}`)).status, 404);
    }
  });

  it("serves a movie", async () => {
    const bytes = await until(
      async () => {
        const gif = await bytesOf(await served("/movie"));
        return (await sharp(gif, { page: 9 }).stats()).channels[1].mean < 150 && gif;
      },
      "a last frame with a map in it",
      30_000,
    );
    const { format, pages } = await sharp(bytes).metadata();
    assert.deepEqual([format, pages], ["gif", 10]);
    assert.doesNotMatch(red.log(), /\[error\]/);
  });

  it("keeps one overlay on worldmap, with its legend", async () => {
    const page = await site.visit(`${red.url}/worldmap/`);
    const seen = new Set();
    await until(
      async () => {
        const images = await page
          .locator("img.leaflet-image-layer")
          .evaluateAll((all) => all.map(({ src, naturalWidth }) => ({ src, naturalWidth })));
        assert.ok(images.length <= 1, "overlays are stacked");
        if (images[0]?.naturalWidth > 500) seen.add(images[0].src);
        return seen.size === 2;
      },
      "two overlays in turn",
      30_000,
    );
    assert.match(await page.locator(".legend").textContent(), /Dose rate \(simulated\)µSv\/h/);
    assert.doesNotMatch(red.log(), /\[error\]/);
  });
});
