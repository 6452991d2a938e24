import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { surround } from "../../dist/lib/ingest/surround.js";
import { toBatches } from "../../dist/lib/model/reading.js";
import { runCli, scratchFolder } from "../support/cli.mjs";

const rows = [
  ["Küche", "2024-05-13T10:00:00Z", "13.401", "52.521", "1234.5"],
  ["b", "2024-05-01T09:05:30Z", "13.45", "52.5", "-2.25"],
  ["c", "2024-05-02T14:10:00Z", "13.5", "52.555", "1.234"],
  ["d", "2024-05-12T23:15:00Z", "13.3", "52.4", "120"],
];
const header = ["id", "time", "lon", "lat", "value"];
const csv = (table, delimiter = ",", end = "\n") => table.map((row) => row.join(delimiter) + end).join("");
const clean = csv([header, ...rows]);
const objects = rows.map(([id, time, ...numbers]) => ({
  id,
  time,
  lon: +numbers[0],
  lat: +numbers[1],
  value: +numbers[2],
}));
const features = objects.map(({ lon, lat, ...properties }) => ({
  type: "Feature",
  properties,
  geometry: { type: "Point", coordinates: [lon, lat] },
}));
const raster = (input, flags = [], options) =>
  runCli(["raster", "-", "--format", "asc", "--size", 8, "--threads", 1, ...flags], { input, ...options });

function saved(text) {
  const file = join(scratchFolder(), "file.csv");
  writeFileSync(file, text);
  return file;
}

describe("a file on the command line", () => {
  let expected;
  before(async () => {
    expected = (await raster(clean)).stdout;
    assert.match(expected, /^ncols/);
  });

  const spellings = {
    "semicolons, decimal commas, a BOM and CRLF": [`\uFEFF${csv([header, ...rows], ";", "\r\n").replaceAll(".", ",")}`],
    "tabs, other names and another order": [
      csv(
        [["Sensor", "Timestamp", "LNG", "Latitude (°)", "Value"], ...rows.toReversed()].map((row) => row.toReversed()),
        "\t",
      ),
    ],
    "quotes, padding and blank rows": [
      csv(
        [header, ...rows].map((row) => row.map((cell) => ` "${cell}" `)),
        ",",
        "\n\n,,,,\n",
      ),
    ],
    "a title, a comment and a repeated header": [
      `Sensor, time and value export\nsep=,\n\n${csv([header, rows[0], ["# moved"], header, ...rows.slice(1)])}`,
    ],
    "aligned columns and old Mac line ends": [
      csv(
        [header, ...rows].map((row) => row.map((cell) => cell.padStart(22))),
        " ",
        "\r",
      ),
    ],
    "date and time in two columns, day first": [
      clean.replace("time", "date,time").replace(/(\d+)-(\d+)-(\d+)T(.{8})Z/g, "$3/$2/$1,$4"),
    ],
    "no zone, on a host in Tokyo": [clean.replaceAll("Z", ""), [], { env: { ...process.env, TZ: "Asia/Tokyo" } }],
    "UTF-16": [Buffer.from(`\uFEFF${clean}`, "utf16le"), ["--encoding", "utf-16le"]],
    JSON: [JSON.stringify(objects, null, 2)],
    "JSON Lines": [objects.map((object) => JSON.stringify(object)).join("\n")],
    GeoJSON: [JSON.stringify({ type: "FeatureCollection", features })],
  };
  for (const [name, [input, flags, options]] of Object.entries(spellings)) {
    it(`gives the clean file's raster with ${name}`, async () => {
      const { stdout, stderr } = await raster(input, flags, options);
      assert.equal(stdout, expected, stderr);
      assert.doesNotMatch(stderr, /rejected/);
    });
  }

  it("takes positions from a second file, and names the sensors that it lacks", async () => {
    const positions = saved(csv([header, ...rows].map(([id, , lon, lat]) => [id, lat, lon])));
    const values = csv([header, ...rows, ["e", ...rows[0].slice(1)]].map(([id, time, , , value]) => [id, time, value]));
    const { stdout, stderr } = await raster(values, ["--positions", positions]);
    assert.equal(stdout, expected);
    assert.match(stderr, /No position for "e"/);
  });

  it("counts rejects by reason, and loses only their rows", async () => {
    const bad = ["e,2024-05-03,13.4,52.5,", "e,2024-05-03,13.4,52.5,n/a", "e,2024-05-03,0,0,1"];
    const { status, stdout, stderr } = await raster(clean + bad.join("\n"));
    assert.deepEqual([status, stdout], [0, expected]);
    assert.match(stderr, /2 rejected as bad-value: .*\(row 6\)\.\n1 rejected as no-fix/);
  });

  it("rejects a record without a time among records that have one", async () => {
    const { stdout, stderr } = await raster(JSON.stringify([...objects, { ...objects[0], time: null }]));
    assert.equal(stdout, expected);
    assert.match(stderr, /1 rejected as no-time/);
  });

  it("leaves a stray reading out of the region, and says so", async () => {
    const { stdout, stderr } = await raster(`${clean}far,2024-05-03,103.9,1.3,5`);
    assert.equal(stdout, expected);
    assert.match(stderr, /leaves out 1 far-off reading, from "far" \(103.9, 1.3\)/);
  });

  const failures = [
    [
      /"01\/02\/2024" could be day\/month or month\/day; set timeFormat.*row 2/,
      "x,y,date,value\n1,2,01/02/2024,3\n2,3,02/02/2024,4",
    ],
    [/"1,234" could be 1.234 or 1234; set decimal/, 'x,y,value\n1,2,"1,234"\n2,3,4'],
    [/no readings\n1 skipped; its sensor types are "rh"/, "x,y,type,value\n1,2,rh,3", ["--sensor-type", "co2"]],
    [/--positions: cannot read/, clean, ["--positions", "missing.csv"]],
    [/stdin has no readings/, ""],
  ];
  for (const [message, input, flags] of failures) {
    it(`stops with ${message}`, async () => {
      const { status, stdout, stderr } = await raster(input, flags);
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, message);
    });
  }
});

describe("the automatic region", () => {
  const around = (places) => surround(toBatches(places.map(([lon, lat]) => ({ lon, lat, time: 0, value: 0 }))));
  const town = (lon, lat, count) => Array.from({ length: count }, (_, at) => [lon + (at % 7) / 100, lat + at / 1000]);

  it("crosses 180° the short way", () => {
    const [west, , east] = around([
      [179.5, -17],
      [-179.5, -17.2],
      [179.9, -17.1],
    ]).box;
    assert.ok(west > 179 && west < 179.5 && east > 180.5 && east < 181);
  });

  it("keeps a second town, and a network around a sensor that reports much more often", () => {
    assert.deepEqual(around([...town(13, 52, 40), ...town(2, 48, 8)]).strays, []);
    assert.deepEqual(around([...Array(5000).fill([13, 52]), [10, 50], [14, 49], [9, 54]]).strays, []);
  });

  it("leaves out a far-off sensor however often it reports", () => {
    assert.equal(around([...town(13, 52, 40), ...Array(30).fill([52, 13])]).strays.length, 30);
  });

  it("has an area around one sensor or a line of them", () => {
    for (const places of [
      [[13, 52]],
      [
        [13, 52],
        [13.1, 52],
      ],
    ]) {
      const [west, south, east, north] = around(places).box;
      assert.ok(west < 13 && east > places.at(-1)[0] && south < 52 && north > 52);
    }
  });
});
