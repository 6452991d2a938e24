import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import sharp from "sharp";
import { gridFor } from "../../dist/lib/geo/region.js";
import { FORMAT_NAMES } from "../../dist/lib/settings/writer.js";
import { scratchFolder } from "../support/cli.mjs";
import { bandOn, frameOn, movieOf, NOON, planGrid, write } from "../support/frames.mjs";

const grid = gridFor({ bounds: [13.1, 52.35, 13.7, 52.65], size: 40 });
const wave = (step = 0, more) =>
  frameOn(grid, (column, row) => (column === row ? NaN : column + row + 20 * step), {
    end: NOON + step * 60_000,
    ...more,
  });
const movie = () => movieOf([0, 1, 2].map((step) => wave(step)));
const bytesOf = async (...given) => (await write(...given))[0].bytes;
const pixelsOf = async (bytes, options) =>
  (await sharp(bytes, options).ensureAlpha().raw().toBuffer()).toString("hex").match(/.{8}/g);

describe("the raster writer", () => {
  for (const format of FORMAT_NAMES) {
    it(`gives the same ${format} for the same frame, whatever came before, and takes an empty one`, async () => {
      const options = { format, legend: true, pixels: 64 };
      const first = await bytesOf(wave(), options);
      assert.notDeepEqual(
        await bytesOf(
          frameOn(grid, () => NaN, { readings: 0 }),
          options,
        ),
        first,
      );
      assert.deepEqual(await bytesOf(wave(), options), first);
    });
  }

  it("names what is wrong with a frame or a movie that a flow has changed", async () => {
    for (const [raster, message] of [
      [{ ...wave(), time: "noon" }, /frame's time, start and end must be milliseconds/],
      [{ ...wave(), end: NOON * 1e6 }, /frame's time/],
      [{ ...movie(), start: undefined }, /movie's time/],
      [movieOf([wave(), frameOn(planGrid(1, 1), [0])]), /not all on one grid/],
      [{ ...wave(), grid: { ...grid, cell: undefined } }, /not a frame/],
    ]) {
      await assert.rejects(write(raster, { format: "geotiff" }), message);
    }
  });

  it("loads neither sharp, d3 nor proj4 for a GeoTIFF", () => {
    const script = `import { createRequire } from "node:module";
      import { frameOn, planGrid, write } from "${import.meta.resolve("../support/frames.mjs")}";
      await write(frameOn({ ...planGrid(1, 1), crs: "EPSG:32654" }, [1]), { format: "geotiff" });
      console.log(Object.keys(createRequire(process.cwd()).cache).join());`;
    const loaded = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
    assert.match(loaded, /encoders.geotiff\.js/);
    assert.doesNotMatch(loaded, /sharp|d3-|proj4|colours\.js/);
  });

  describe("pictures", () => {
    it("has a pixel per cell, north first, and only no data is transparent", async () => {
      const pixels = await pixelsOf(await bytesOf(frameOn(planGrid(2, 2), [10, 10, 0, NaN]), {}));
      assert.deepEqual(pixels, ["fde725ff", "fde725ff", "440154ff", "00000000"]);
    });

    it("enlarges without moving the edge of the data", async () => {
      const pixels = await pixelsOf(await bytesOf(frameOn(planGrid(2, 1), [0, NaN]), { pixels: 16, min: 0, max: 1 }));
      assert.deepEqual(pixels.slice(0, 16), [...Array(8).fill("440154ff"), ...Array(8).fill("00000000")]);
    });

    for (const format of ["gif", "webp"]) {
      it(`plays a movie as ${format}, with no frame showing through the next`, async () => {
        const frames = [
          [0, 0, 0],
          [NaN, 1, 1],
          [1, NaN, 0],
        ];
        const film = movieOf(frames.map((values) => frameOn(planGrid(3, 1), values)));
        const bytes = await bytesOf(film, { format, fps: 5, quality: 100 });
        const { delay, loop } = await sharp(bytes).metadata();
        assert.deepEqual([delay, loop], [[200, 200, 200], 0]);
        const reds = (await pixelsOf(bytes, { animated: true })).map((pixel) =>
          pixel.endsWith("00") ? "none" : pixel.slice(0, 2),
        );
        assert.deepEqual(
          reds,
          frames.flat().map((value) => ["44", "fd"][value] ?? "none"),
        );
      });
    }

    it("gives a file per frame in one colour range", async () => {
      const files = await write(movieOf([0, 10].map((value) => frameOn(planGrid(1, 1), [value]))), {});
      assert.deepEqual(
        files.map(({ name }) => name),
        ["2024-05-01T12-00-00.000Z_0001.png", "2024-05-01T12-00-00.000Z_0002.png"],
      );
      assert.deepEqual(await Promise.all(files.map(({ bytes }) => pixelsOf(bytes))), [["440154ff"], ["fde725ff"]]);
    });

    it("draws the title and the time, and markup in them as text", async () => {
      const plain = await bytesOf(wave(), { legend: true });
      assert.equal((await sharp(plain).metadata()).width, 680);
      assert.notDeepEqual(await bytesOf(wave(0, { time: NOON - 60_000 }), { legend: true }), plain);
      const title = '</tspan></text><rect x="-99" width="999" height="999" fill="#f0f"/>&\u0001';
      const titled = await bytesOf(wave(), { legend: true, title });
      assert.notDeepEqual(titled, plain);
      assert.ok(!(await pixelsOf(titled)).includes("ff00ffff"));
    });

    it("draws another band, and names one that is missing", async () => {
      const frame = frameOn(planGrid(2, 1), [0, 1], { bands: { age: bandOn(planGrid(2, 1), [9, 0]) } });
      assert.deepEqual(await pixelsOf(await bytesOf(frame, { band: "age" })), ["fde725ff", "440154ff"]);
      await assert.rejects(write(frame, { band: "constructor" }), /no band "constructor", only value, age/);
    });

    it("refuses a picture that is too large", () =>
      assert.rejects(write(movie(), { format: "gif", pixels: 8192 }), /limit is 100 million pixels/));
  });

  describe("ASCII grids", () => {
    it("has the corner, short numbers and a no-data value that no cell has", async () => {
      const text = String(await bytesOf(frameOn(planGrid(2, 2), [20.1, 0, NaN, -9999]), { format: "asc" }));
      const header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -10000.0\n";
      assert.equal(text, `${header}20.1 0\n-10000.0 -9999\n`);
    });

    it("gives back every Float32", async () => {
      const any = fc.float({ noNaN: true, noDefaultInfinity: true });
      const values = fc.sample(any, { seed: 1, numRuns: 20_000 }).map((value) => value + 0);
      const text = String(await bytesOf(frameOn(planGrid(values.length, 1), values), { format: "asc" }));
      assert.deepEqual(text.split("\n")[6].split(" ").map(Number).map(Math.fround), values);
    });
  });

  describe("worldmap", () => {
    it("takes off the last overlay first, and keeps a sensor type from becoming HTML", async () => {
      const bytes = await bytesOf(wave(0, { sensorType: "<img src=x>" }), { format: "worldmap", legend: true });
      const [hide, show] = JSON.parse(bytes);
      assert.equal(hide.command.hidelayer, show.command.map.overlay);
      assert.doesNotMatch(String(bytes), /<img/);
    });

    it("refuses a plan", () =>
      assert.rejects(write(frameOn(planGrid(1, 1), [1]), { format: "worldmap" }), /plan has no place/));
  });

  describe("the folder", () => {
    const format = "asc";

    it("has names that sort by time", async () => {
      const out = join(scratchFolder(), "new", "folder");
      const names = [];
      for (const after of [0, 500, 1000, 86_400_000]) {
        const [{ name, path, bytes }] = await write(wave(0, { end: NOON + after, sensorType: "PM2.5" }), {
          format,
          out,
        });
        assert.deepEqual(readFileSync(path), bytes);
        names.push(name);
      }
      assert.equal(names[1], "2024-05-01T12-00-00.500Z_PM2.5.asc");
      assert.deepEqual(readdirSync(out).sort(), names);
    });

    it("holds each file whatever the topic or the sensor type", async () => {
      const out = join(scratchFolder(), "maps");
      const texts = [
        "../x",
        "..\\x",
        "/x",
        "..",
        "C:x",
        "x\0",
        "NUL",
        "con.x",
        "温度",
        "湿度",
        "x".repeat(999),
        "{time}",
        '"\r\n',
      ];
      for (const text of texts) {
        const [{ name, path }] = await write(
          wave(0, { sensorType: text }),
          { format, out, filename: "{topic}.{type}" },
          text,
        );
        assert.equal(dirname(path), out);
        assert.match(name, /^(?!(nul|con)\.)[a-z\d][\w.-]{0,150}$/i);
      }
      assert.equal(readdirSync(out).length, texts.length);
      assert.deepEqual(readdirSync(dirname(out)), ["maps"]);
      await assert.rejects(write(wave(), { filename: "../{time}" }), /filename: must be/);
    });

    it("replaces a file in one step, and does not write through a link", async () => {
      const out = scratchFolder();
      const elsewhere = join(scratchFolder(), "precious");
      writeFileSync(elsewhere, "kept");
      symlinkSync(elsewhere, join(out, "latest.asc"));
      const [{ path }] = await write(wave(), { format, out, filename: "latest" });
      const { ino } = statSync(path);
      await write(wave(1), { format, out, filename: "latest" });
      assert.notEqual(statSync(path).ino, ino);
      assert.deepEqual([readdirSync(out), readFileSync(elsewhere, "utf8")], [["latest.asc"], "kept"]);
    });

    it("says why it cannot write, and leaves nothing behind", async () => {
      const out = scratchFolder();
      mkdirSync(join(out, "latest.asc"));
      await assert.rejects(write(wave(), { format, out, filename: "latest" }), /cannot write .*latest\.asc: E/);
      assert.deepEqual(readdirSync(out), ["latest.asc"]);
    });

    it("keeps the newest of its own files, and all others", async () => {
      const out = scratchFolder();
      const old = "2020-01-01T00-00-00.000Z";
      const others = [`${old}.asc.bak`, `${old}.tif`, `${old}_copy.asc`, `old-${old}.asc`, "notes.asc"];
      for (const name of others) writeFileSync(join(out, name), "");
      const names = [];
      for (const step of [1, 2, 3, 4]) names.push((await write(wave(step), { format, out, keep: 2 }))[0].name);
      assert.deepEqual(readdirSync(out).sort(), [...others, ...names.slice(2)].sort());
    });

    it("keeps a movie's files together, and never deletes what it just wrote", async () => {
      const out = scratchFolder();
      await write(wave(9), { format, out });
      const files = await write(movie(), { format, out, keep: 1 });
      assert.deepEqual(
        readdirSync(out).sort(),
        files.map(({ name }) => name),
      );
    });
  });
});
