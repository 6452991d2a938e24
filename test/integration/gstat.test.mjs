import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import mqtt from "mqtt";
import { parseAsc } from "../support/asc.mjs";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { dataPath } from "../support/data.mjs";
import { assertCells } from "../support/engine.mjs";
import { chain, mqttIn, sink } from "../support/flow.mjs";
import { startMosquitto } from "../support/mosquitto.mjs";
import { startNodeRed } from "../support/node-red.mjs";
import { findProgram } from "../support/program.mjs";

const japan = { crs: "EPSG:32654", extent: "448000,4152000,482000,4168000", cell: "250" };
const safecast = { ...japan, window: "2h", at: "2012-03-03T05:30:00Z" };
const meuse = { crs: "plan", extent: "178400,329600,181600,333800", cell: 40 };
const kriging = { ...meuse, method: "kriging", k: 16, variogram: "spherical,135000,830,25000" };
const cases = {
  safecast_end: ["safecast_2012.csv", { ...safecast, k: 8, anisotropy: 1 }],
  safecast_middle: ["safecast_2012.csv", { ...safecast, centre: "middle", k: 4, power: 3, anisotropy: 2 }],
  germany_pm10: [
    "germany_pm10_2005.csv",
    {
      crs: "EPSG:32632",
      extent: "280000,5230000,930000,6110000",
      cell: "10km",
      window: "7d",
      at: "2005-03-01T00:00:00Z",
      k: 12,
      anisotropy: "1d=100km",
    },
  ],
  meuse_radius: ["meuse_zinc.csv", { ...meuse, k: "all", radius: 300.5 }],
  meuse_kriging: ["meuse_zinc.csv", kriging],
};

const flagsOf = (settings) =>
  Object.entries({ ...settings, repeats: "all" }).flatMap(([key, value]) => [`--${key}`, value]);

function assertMatches(text, name, convert = Number) {
  const [actual, expected] = [text, readFileSync(dataPath("expected", `${name}.asc`), "utf8")].map(parseAsc);
  for (const key of ["ncols", "nrows", "xllcorner", "yllcorner", "cellsize"])
    assert.equal(actual.header[key], expected.header[key], key);
  assertCells(actual.cells.map(convert), expected.cells, 1e-5, 0);
}

describe("rasters of real data, against gstat", () => {
  for (const [name, [file, settings]] of Object.entries(cases)) {
    const flags = flagsOf(settings);

    it(`${name}: the command line's ASCII grid`, async () => {
      const { stdout, stderr, status } = await runCli(["raster", dataPath(file), ...flags, "--format", "asc"]);
      assert.equal(status, 0, stderr);
      assertMatches(stdout, name);
    });

    it(`${name}: the command line's GeoTIFF, as GDAL reads it`, async () => {
      const { stdout } = await runCli([
        "raster",
        dataPath(file),
        ...flags,
        "--format",
        "geotiff",
        "--out",
        scratchFolder(),
      ]);
      const gdal = (program, ...args) => execFileSync(findProgram(program), args, { encoding: "utf8" });
      const path = stdout.trim();
      gdal("gdal_translate", "-q", "-b", "1", "-of", "AAIGrid", path, `${path}.asc`);
      assertMatches(readFileSync(`${path}.asc`, "utf8"), name);
      const { stac } = JSON.parse(gdal("gdalinfo", "-json", path));
      assert.equal(stac["proj:epsg"] ?? "plan", settings.crs === "plan" ? "plan" : Number(settings.crs.slice(5)));
    });
  }

  it("meuse_kriging_variance: the square of the sd band", async () => {
    const flags = flagsOf({ ...kriging, format: "asc", band: "sd" });
    const { stdout, stderr, status } = await runCli(["raster", dataPath("meuse_zinc.csv"), ...flags]);
    assert.equal(status, 0, stderr);
    assertMatches(stdout, "meuse_kriging_variance", (sd) => sd * sd);
  });

  it("safecast_end: a flow with two clones, fed through Mosquitto", async () => {
    const broker = await startMosquitto();
    const query = {
      type: "field-interpolator",
      index: "index",
      window: "2h",
      slide: "30min",
      k: 8,
      anisotropy: 1,
      repeats: "all",
      wires: [["union"]],
    };
    const red = await startNodeRed({
      flows: [
        { id: "index", type: "field-index", ...japan, clock: "replay" },
        ...mqttIn("in", broker.port, "readings", { wires: [["adapter"]] }),
        { id: "adapter", type: "field-sensor-adapter", index: "index", wires: [["one", "two"]] },
        { ...query, id: "one", share: "1/2" },
        { ...query, id: "two", share: "2/2" },
        ...chain(
          { id: "union", type: "field-grid-union" },
          { id: "writer", type: "field-raster-writer", format: "asc" },
          sink("out"),
        ),
      ],
    });
    const client = await mqtt.connectAsync(broker.url);
    try {
      await red.statuses("in").next(({ fill }) => fill === "green");
      const rows = parse(readFileSync(dataPath("safecast_2012.csv")), { columns: true }).sort((a, b) =>
        a.time.localeCompare(b.time),
      );
      await Promise.all(rows.map((row) => client.publishAsync("readings", JSON.stringify(row), { qos: 1 })));
      const { payload } = await red.messages("out").next(({ filename }) => /2012-?03-?03T05-?30/.test(filename));
      assertMatches(Buffer.from(payload).toString(), "safecast_end");
    } finally {
      await client.endAsync();
      await red.stop();
      await broker.stop();
    }
  });
});
