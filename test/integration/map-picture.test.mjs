import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import proj4 from "proj4";
import sharp from "sharp";
import { cellsOf } from "../../dist/lib/model/frame.js";
import { projectionOf } from "../../dist/lib/geo/crs.js";
import { randomFrom } from "../support/engine.mjs";
import { assertNear, isNear, rasterOf, useDashboard } from "../support/map.mjs";
import { until } from "../support/wait.mjs";

const VIRIDIS = { low: [68, 1, 84], middle: [33, 145, 140], high: [253, 231, 37] };
const PLAIN = { showSensors: false, fade: "off" };

const middleOf = (pixels) => [0, 1].map((axis) => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length);
const mercator = ({ lon, lat }) => [lon, (-Math.log(Math.tan(Math.PI / 4 + (lat * Math.PI) / 360)) * 180) / Math.PI];

describe("the dashboard map's picture", () => {
  const rig = useDashboard();

  const regions = {
    "from 30°N to 60°N": {
      bounds: "-10,30,30,60",
      peak: [4, 45],
      marks: [
        [-7, 32],
        [27, 58],
      ],
    },
    "across 180°": {
      bounds: "170,-25,-170,-10",
      peak: [183, -17],
      marks: [
        [172, -23],
        [188, -12],
      ],
    },
  };
  for (const [name, { bounds, peak, marks }] of Object.entries(regions)) {
    it(`puts a peak under its sensor's dot, and both where web Mercator has them, ${name}`, async () => {
      const places = [peak, ...marks].map(([lon, lat]) => ({ lon, lat }));
      const readings = places.map(({ lon, lat }, at) => ({ lon: ((lon + 180) % 360) - 180, lat, value: at ? 0 : 100 }));
      const frame = await rasterOf({ bounds, size: 512 }, readings, { method: "nearest", radius: "70km" });
      const map = await rig.show({ ...PLAIN, min: 0, max: 100 }, frame);
      // The outlines come in their own time, and would pass for dots.
      await map.page.addStyleTag({ content: ".field-map-land, .field-map-coast { display: none }" });
      const field = await map.look();
      await map.button("Sensor dots").click();
      const dotted = await map.look();

      const dots = dotted.find((rgb, at) => !isNear(rgb, field.rgb(at), 40));
      const highest = middleOf(field.find((rgb) => isNear(rgb, VIRIDIS.high, 12)));
      dots.sort((a, b) => a[0] - b[0]);
      const [west, east] = [dots[0], dots.at(-1)].map((end) => middleOf(dots.filter((at) => isNear(at, end, 20))));
      const dot = middleOf(dots.filter((at) => isNear(at, highest, 20)));
      assertNear(highest, dot, 1.5);
      const [target, from, to] = places.map(mercator);
      const scale = (east[0] - west[0]) / (to[0] - from[0]);
      assertNear(
        dot,
        [0, 1].map((axis) => west[axis] + (target[axis] - from[axis]) * scale),
        1.5,
      );
      assert.equal(await map.valueAt(dot), 100);
    });
  }

  it("reads out, and sends on a click, exactly the value of the cell under the pointer", async () => {
    const random = randomFrom(3);
    const readings = Array.from({ length: 60 }, () => ({
      lon: 10 + 4 * random(),
      lat: 58 + 2 * random(),
      value: random(),
    }));
    const frame = await rasterOf({ bounds: "10,58,14,60", size: 512 }, readings);
    const { crs, west, north, cell, columns } = frame.grid;
    const map = await rig.show(PLAIN, frame);
    const box = await map.part("field").boundingBox();
    for (let i = 0; i < 8; i++) {
      const at = [box.x + box.width * (0.1 + 0.8 * random()), box.y + box.height * (0.1 + 0.8 * random())];
      const hovered = await map.valueAt(at);
      await map.page.mouse.click(...at);
      const { topic, payload } = await rig.red.messages("out").next();
      const [x, y] = proj4(projectionOf(crs).definition).forward([payload.lon, payload.lat]);
      const expected = cellsOf(frame.bands.value)[
        Math.floor((north - y) / cell) * columns + Math.floor((x - west) / cell)
      ];
      assert.deepEqual([topic, hovered, payload.value, payload.time], ["click", expected, expected, frame.time]);
      assertNear([payload.x, payload.y], [x, y], 0.01);
    }
  });

  it("has north up, leaves only no data transparent, and lays a floor plan over the extent", async () => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><rect x="4" y="8" width="2" height="1"/></svg>`;
    const readings = [
      { x: 0.5, y: 0.5, value: 0 },
      { x: 0.5, y: 1.5, value: 10 },
    ];
    const frame = await rasterOf({ extent: "0,0,3,2", cell: 1 }, readings, { method: "nearest", radius: 1.2 });
    const map = await rig.show({ ...PLAIN, floorPlan: `data:image/svg+xml,${encodeURIComponent(svg)}` }, frame);
    const { rgb } = await map.look();
    assertNear(rgb(await map.at(frame, 1.9, 0.9)), VIRIDIS.low, 2);
    assertNear(rgb(await map.at(frame, 1.9, 1.1)), VIRIDIS.high, 2);
    assertNear(rgb(await map.at(frame, 2.1, 0.5)), [255, 255, 255], 0);
    assertNear(rgb(await map.at(frame, 0.5, 1.15)), [0, 0, 0], 0);
    assert.equal(await map.valueAt(await map.at(frame, 1.5, 0.5)), 0);
    assert.equal(await map.valueAt(await map.at(frame, 2.5, 0.5)), NaN);
    await map.says("readout", /No data/);
  });

  it("paints a crowd of sensors like a lone one of the same value, with a legend that still reads", async () => {
    const crowd = Array.from({ length: 100 }, (_, i) => ({ x: 5 + (i % 10), y: 5 + Math.floor(i / 10), value: 20 }));
    const frame = await rasterOf({ extent: "0,0,100,100" }, [...crowd, { x: 90, y: 90, value: 20 }]);
    const map = await rig.show(PLAIN, frame);
    const { rgb } = await map.look();
    for (const place of [10, 50, 90]) assertNear(rgb(await map.at(frame, place, place)), VIRIDIS.middle, 2);
    const ticks = (await map.part("ticks").locator("span").allInnerTexts()).map(Number);
    assert.ok(ticks[0] < 20 && ticks.includes(20) && ticks.at(-1) > 20, String(ticks));
  });

  it("puts −75 in the middle of a scale from −100 to −50", async () => {
    const readings = [
      { x: 0, y: 0, value: -100 },
      { x: 2, y: 0, value: -50 },
    ];
    const frame = await rasterOf({ extent: "-0.5,-0.5,2.5,0.5", cell: 1 }, readings);
    const map = await rig.show(PLAIN, frame);
    const at = await map.at(frame, 1, 0);
    assertNear((await map.look()).rgb(at), VIRIDIS.middle, 2);
    assert.equal(await map.valueAt(at), -75);
  });

  it("points the legend's end where the frame goes beyond a fixed range", async () => {
    const frame = await rasterOf({ extent: "0,0,2,1", cell: 1 }, [
      { x: 0.5, y: 0.5, value: 0 },
      { x: 1.5, y: 0.5, value: 11 },
    ]);
    const map = await rig.show({ min: 0, max: 10 }, frame);
    const { x, y, width } = await map.part("bar").boundingBox();
    const { rgb } = await map.look();
    assertNear(rgb([x + 3, y + 1]), VIRIDIS.low, 3);
    assertNear(rgb([x + width - 3, y + 1]), [255, 255, 255], 0);
  });

  it("by default fades far from the sensors; switches bands; draws contours", async () => {
    const readings = Array.from({ length: 30 }, (_, i) => ({
      x: 2 + 4 * (i % 6),
      y: 2 + 4 * Math.floor(i / 6),
      value: i,
    }));
    const plain = await rasterOf(
      { extent: "0,0,100,100" },
      readings.map((reading) => ({ ...reading, value: 0 })),
    );
    const map = await rig.show({ min: 0, max: 30, showSensors: false }, plain);
    const { rgb } = await map.look();
    assertNear(rgb(await map.at(plain, 12, 12)), VIRIDIS.low, 2);
    const far = rgb(await map.at(plain, 90, 90));
    assert.ok(far[1] > 150 && far[1] < 220, `${far} is neither solid nor blank`);
    assert.ok(await map.part("bands").isHidden());

    const banded = await rasterOf({ extent: "0,0,100,100" }, readings, { bands: "distance" }, plain.time + 1000);
    map.send(banded);
    await map.shows(banded.time);
    const before = await map.look();
    await map.button("Contour lines").click();
    assert.ok((await map.look()).find((rgb, at) => !isNear(rgb, before.rgb(at), 20)).length > 500);

    await map.part("bands").selectOption("distance");
    await map.says("title", /Distance to the nearest reading\s*m/);
    assert.equal(await map.valueAt(await map.at(banded, 99.2, 99.2)), cellsOf(banded.bands.distance)[63]);
  });

  it("names air-quality bands, marks flagged sensors, and keeps markup as text", async () => {
    const markup = `<img src=x onerror="throw 1">`;
    const readings = [
      { id: markup, x: 2, y: 5, value: 40 },
      { x: 8, y: 5, value: 40 },
    ];
    const frame = await rasterOf({ extent: "0,0,10,10" }, readings);
    Object.assign(frame, { validation: { rmse: 1.234, n: 2 } }).sensors.flagged = [0];
    const map = await rig.show({ scale: "us-pm25", title: markup, unit: markup }, frame);
    await map.says("categories", /Good[^]*Hazardous/);
    await map.says("facts", /2 sensors · 1 flagged · RMSE 1.2 <img/);
    const [flagged, sound] = [await map.at(frame, 2, 5), await map.at(frame, 8, 5)];
    const marks = (await map.look()).find((rgb) => isNear(rgb, [229, 23, 63], 20));
    assert.ok(marks.length > 20 && marks.every((at) => isNear(at, flagged, 14)));

    await map.page.mouse.move(...sound);
    assert.doesNotMatch(await map.part("readout").innerText(), /Flagged/);
    await map.page.mouse.click(...flagged);
    await map.says("readout", /Unhealthy for sensitive groups[^]*Flagged/);
    assert.equal(await map.part("sensor").locator("b").innerText(), markup);
    assert.equal(await map.part("title").textContent(), markup + markup);
    assert.equal(await map.root.locator("img").count(), 0);
    assert.deepEqual((await rig.red.messages("out").next()).payload.sensor, { id: markup, value: 40 });
  });

  it("draws land and sea offline on both sides of 180°, and the user's tiles when asked", async () => {
    const frame = await rasterOf({ bounds: "172,62,-168,70" }, [{ lon: 173, lat: 63, value: 1 }], { radius: "50km" });
    const offline = await rig.show(PLAIN, frame);
    const box = await offline.part("field").boundingBox();
    const place = (across, down) => [box.x + across * box.width, box.y + down * box.height];
    // Chukotka west and east of 180°, and the Bering Sea.
    const hasLand = ({ rgb }) => [0.3, 0.55].every((across) => isNear(rgb(place(across, 0.4)), [246, 245, 241], 1));
    await until(() => offline.look().then(hasLand), "the land");
    assertNear((await offline.look()).rgb(place(0.6, 0.85)), [219, 229, 238], 1);
    await offline.page.close();

    const tile = await sharp({ create: { width: 256, height: 256, channels: 3, background: "#123456" } })
      .png()
      .toBuffer();
    const server = createServer((_, response) => response.end(tile)).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      const tiles = `http://127.0.0.1:${server.address().port}/{z}/{x}/{y}.png`;
      const map = await rig.show({ ...PLAIN, tiles, attribution: "<b>Tiles</b>" }, frame);
      await until(async () => isNear((await map.look()).rgb(place(0.55, 0.4)), [0x12, 0x34, 0x56], 1));
      assert.equal(await map.part("credit").innerText(), "<b>Tiles</b>");
    } finally {
      server.close().closeAllConnections();
    }
  });
});
