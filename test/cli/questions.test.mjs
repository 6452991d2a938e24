import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { readGeoTiff } from "../../dist/lib/library.js";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { box, polygon } from "../support/shapes.mjs";

let cwd;
const run = (...args) => runCli(args, { cwd });
const table = ({ stdout }) => parse(stdout, { columns: true });
const files = (folder) => readdirSync(join(cwd, folder)).map((name) => readFileSync(join(cwd, folder, name)));

const FILES = {
  "mixed.csv": `id,type,time,lon,lat,value
a,radiation,2024-05-01T12:00:10Z,140.3,37.3,1
b,radiation,2024-05-01T12:01:10Z,140.7,37.5,3
c,radiation,2024-05-01T12:01:20Z,141.2,37.5,50
d,pollen,2024-05-01T12:00:20Z,140.5,37.4,900`,
  "japan.geojson": JSON.stringify(polygon(box(140, 37, 141, 38))),
  "plan.csv": "x,y,value\n9,0,100\n8,0,100\n1,0,10\n-1,0,20\n",
  "points.csv": 'name;X;Y;value\n"=1+1";0;0;7\nbad;east;0;7\n"a;""b""";8,5;0;7\nfar;9;5;7\n',
};

describe("the commands that ask questions", () => {
  before(() => {
    cwd = scratchFolder();
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  });

  it("query writes raster's bytes for the paper's query, on the region's own grid", async () => {
    const query = `SELECT RASTER(sensor.val, sensor.loc, st-idw) AS radiation_distr FROM sensors WINDOW 5min SLIDE 1min
      WHERE sensor_type=radiation AND INSIDE(@Japan, sensor.loc);`;
    const common = ["--size", 40, "--format", "geotiff", "--out"];
    await run("query", "mixed.csv", query, "--region", "Japan=japan.geojson", ...common, "asked");
    const wired =
      "--window 5min --slide 1min --sensor-type radiation --bounds 140,37,141,38 --mask japan.geojson --where INSIDE(@mask)";
    await run("raster", "mixed.csv", ...wired.split(" "), ...common, "drawn");
    assert.equal(files("asked").length, 6);
    assert.deepEqual(files("asked"), files("drawn"));
    assert.equal((await readGeoTiff(files("asked")[2])).readings, 2);

    writeFileSync(join(cwd, "spot.csv"), "lon,lat\n140.5,37.5\n");
    const [{ value }] = table(
      await run("probe", join("asked", readdirSync(join(cwd, "asked"))[0]), "--points", "spot.csv"),
    );
    assert.equal(value, "1");
  });

  it("query prints aggregates, and names its faults", async () => {
    const rows = table(
      await run("query", "mixed.csv", "SELECT MAX(val) AS '=top', COUNT(*) FROM s WINDOW 1min WHERE type = radiation"),
    );
    assert.deepEqual(rows.at(-1), {
      start: "2024-05-01T12:01:00Z",
      end: "2024-05-01T12:02:00Z",
      "'=top": "50",
      count: "2",
    });
    for (const [args, problem] of [
      [["SELECT MAX(val)\nFROM"], /line 2, column 5: expected a stream/],
      [["SELECT MAX(val) FROM s WINDOW 1h", "--window", "2h"], /--window: the query sets this too/],
      [["SELECT MAX(val) FROM s", "--region", "A=plan.csv"], /plan.csv: the GeoJSON is not valid JSON/],
      [["SELECT RASTER(val, loc) FROM s WHERE type = pollen AND val < 0 SIZE 8"], /no reading meets/],
    ]) {
      const { status, stderr } = await run("query", "mixed.csv", ...args);
      assert.match(stderr, problem);
      assert.equal(status, 1);
    }
  });

  it("probe gives a row for each point in order, empty without an estimate, and keeps text as text", async () => {
    const result = await run("probe", "plan.csv", "--points", "points.csv", "--k", 2, "--radius", 3);
    assert.deepEqual(
      table(result).map(({ id, value, distance }) => [id, value, distance]),
      [
        ["'=1+1", "15", "1"],
        ["bad", "", ""],
        ['a;"b"', "100", "0.5"],
        ["far", "", ""],
      ],
    );
    assert.match(result.stderr, /1 of the points could not be read.*row 3/);
  });

  it("probe follows a route", async () => {
    writeFileSync(join(cwd, "walk.csv"), "x,y\n-1,0\n1,0\n");
    const result = await run("probe", "plan.csv", "--points", "walk.csv", "--route", "--step", 1, "--k", 2);
    assert.deepEqual(
      table(result).map(({ along, value }) => `${along}:${value}`),
      ["0:20", "1:15", "2:10"],
    );
    assert.match(result.stderr, /2m, 100% with data, mean 15, max 20/);
  });
});
