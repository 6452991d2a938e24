import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { dataPath, payloadPath } from "../support/data.mjs";
import { ARRIVAL, read } from "../support/reader.mjs";

/** All that a user sets, besides the positions of sensors that send none. */
const options = {
  "tts-v3-uplink.json": { value: "temperature" },
  "owntracks-location.json": { value: "batt" },
  "tasmota-sensor.json": { value: "SCD40.CarbonDioxide", live: true },
  "zigbee2mqtt.json": { value: "temperature" },
  "senml-rfc8428.json": { sensorType: "%RH" },
  "geojson-feature-usgs.json": { value: "mag" },
  "rtl433.json": { value: "temperature_C", timeZone: "Europe/Berlin" },
};

function assertSame(readings, expected, name) {
  assert.deepEqual(
    readings.map(({ id, value }) => [id, value]),
    expected.map(({ id, value }) => [id, value]),
    name,
  );
  readings.forEach(({ time, lon, lat }, at) => {
    assert.equal(Math.floor(time), expected[at].time, name);
    assert.ok(Math.abs(lon - expected[at].lon) <= 1e-6 && Math.abs(lat - expected[at].lat) <= 1e-6, name);
  });
}

describe("real systems' data", () => {
  it("gives the listed readings of every sample", () => {
    const samples = JSON.parse(readFileSync(payloadPath("index.json")));
    assert.ok(samples.length >= 14);
    for (const { file, topic, readings } of samples) {
      // A sample that names no sensor is named by the flow, through the topic.
      const expected = readings.map(({ id, time, lon, lat, value }) => ({
        id: id ?? "asked",
        time: time ? Date.parse(time) : ARRIVAL,
        lon: lon ?? 1,
        lat: lat ?? 2,
        value,
      }));
      const unplaced = readings[0]?.lon === null;
      const positions = unplaced ? `id,lon,lat\n${expected[0].id},1,2` : "";
      const envelope = { topic: topic ?? (readings[0]?.id === null ? "asked" : undefined) };
      const intake = read(readFileSync(payloadPath(file)), { ...options[file], positions }, envelope);
      assertSame(intake.readings, expected, file);
      if (expected.length === 0) assert.deepEqual(intake.codes, ["no-value"]);
    }
  });

  it("gives the published rows from the raw bGeigie logs", () => {
    const rows = readFileSync(dataPath("safecast_2012.csv"), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    for (const [log, sensor] of Object.entries({
      "fukushima-2012-03-03.LOG": "901",
      "minamisoma-2012-07-01.LOG": "902",
    })) {
      const expected = rows
        .filter(([id]) => id === sensor)
        .map(([id, time, lon, lat, value]) => ({ id, time: Date.parse(time), lon: +lon, lat: +lat, value: +value }));
      assert.ok(expected.length > 800);
      assertSame(read(readFileSync(dataPath("safecast-logs", log))).readings, expected, log);
    }
  });

  it("maps Taiwan without its five far-off sensors, and Aberdeen whole", async () => {
    const mapOf = async (file) => {
      const out = scratchFolder();
      const { status, stderr } = await runCli(["raster", dataPath(file), "--window", "1d", "--out", out]);
      assert.equal(status, 0, stderr);
      return [readdirSync(out).filter((name) => name.endsWith(".png")).length, stderr.match(/"ab\w+"/g)];
    };
    assert.deepEqual(await mapOf("airbox_taiwan_2017.csv"), [
      8,
      ["001", "035", "118", "155", "157"].map((id) => `"ab${id}"`),
    ]);
    assert.deepEqual(await mapOf("sensorcommunity_aberdeen_2019.csv"), [3, null]);
  });
});
