import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAsc } from "../support/asc.mjs";
import { runCli, scratchFolder } from "../support/cli.mjs";

const input = `id,time,x,y,value
a,2024-05-01T10:00:00Z,0.5,0.5,1
b,2024-05-01T10:20:00Z,1.5,0.5,3
b,2024-05-01T15:30:00Z,1.5,0.5,5
c,2024-05-01T15:30:00Z,99,0.5,5
`;
const raster = (...flags) =>
  runCli(["raster", "-", "--extent", "0,0,2,1", "--cell", "1", "--format", "asc", ...flags], { input });

describe("spatial-field raster", () => {
  it("writes a file for each window that holds a reading, and counts the rejects", async () => {
    const out = scratchFolder();
    const { status, stderr } = await raster("--window", "1h", "--out", out);
    assert.equal(status, 0, stderr);
    const files = readdirSync(out).sort();
    assert.deepEqual(
      files.map((name) => parseAsc(readFileSync(join(out, name), "utf8")).cells),
      [
        [1, 1],
        [3, 3],
        [5, 5],
      ],
    );
    assert.match(stderr, /outside-region/);
  });

  it("takes the whole file as one window, its first reading included, and says what that shows", async () => {
    const { stdout, stderr } = await raster("--method", "nearest", "--anisotropy", "1e9");
    assert.deepEqual(parseAsc(stdout).cells, [1, 5]);
    assert.match(stderr, /last instant, not an average/);
  });

  it("writes only the window that ends at --at", async () => {
    const { stdout } = await raster("--window", "10min", "--at", "2024-05-01T10:21:07Z");
    assert.deepEqual(parseAsc(stdout).cells, [3, 3]);
  });

  it("takes an --at that names no zone in --time-zone", async () => {
    const { stdout } = await raster("--window", "10min", "--at", "2024-05-01T12:21", "--time-zone", "Europe/Berlin");
    assert.deepEqual(parseAsc(stdout).cells, [3, 3]);
  });

  it("names the CRS that it chose for an ASCII grid", async () => {
    const input = "lon,lat,value\n13.4,52.5,1";
    const { stderr } = await runCli(["raster", "-", "--format", "asc", "--size", "2"], { input });
    assert.match(stderr, /does not hold its CRS, which is EPSG:32633/);
  });

  for (const [flags, message] of [
    [["--window", "1h", "--at", "2020-01-01"], /no window holds a reading; the file runs from 2024-05-01T10:00:00Z/],
    [["--window", "1h"], /--out: there is more than one file/],
    [["--k", "0"], /--k: must be all or a whole number/],
    [["--slide", "1h"], /--slide: needs a window/],
    [["--window", "1h", "--centre", "2h"], /--centre: 2h lies beyond the window/],
  ]) {
    it(`fails clearly with ${flags.join(" ")}`, async () => {
      const { status, stdout, stderr } = await raster(...flags);
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, message);
    });
  }
});
