import assert from "node:assert/strict";
import fc from "fast-check";
import { optionsFor, sentence, systems } from "../../dist/bench/payloads.js";
import { DAY } from "../../dist/lib/model/units.js";
import { ARRIVAL, read, readerWith } from "../support/reader.mjs";

const sample = { id: "17", time: Date.parse("2024-05-01T10:00:00Z"), lon: 13.25, lat: 52.5, value: 7 };
const textOf = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));
const readSample = (name, options, envelope) => {
  const system = systems[name];
  return read(
    system.payload(sample),
    { ...optionsFor(system, [sample]), ...options },
    { topic: system.topic?.(sample), ...envelope },
  );
};

describe("presets", () => {
  for (const [name, { idOf = String, untimed, options }] of Object.entries(systems)) {
    it(`read ${name}, whether it is named or recognised`, () => {
      const { sensorType } = options ?? {};
      const expected = {
        ...sample,
        id: idOf(sample.id),
        ...(untimed && { time: ARRIVAL }),
        ...(sensorType && { sensorType }),
      };
      for (const preset of [name, "auto"]) {
        const { readings, rejects } = readSample(name, { preset });
        assert.deepEqual([readings, rejects], [[expected], []]);
      }
    });
  }

  it("take the arrival time for local times on the live clock, unless a zone is set", () => {
    for (const name of ["tasmota", "rtl_433"]) {
      const timeWith = (options) => readSample(name, options).readings[0].time;
      assert.equal(timeWith({ live: true }), ARRIVAL);
      assert.equal(timeWith({ live: true, timeZone: "Europe/Berlin" }), Date.parse("2024-05-01T08:00Z"));
      assert.deepEqual(readSample(name, { live: true }, { retained: true }).codes, ["retained"]);
    }
  });

  it("hold Zigbee2MQTT's values for a day, unless told otherwise", () => {
    const holds = [undefined, "2h", false].map((hold) => readSample("zigbee2mqtt", { hold }).batches[0].hold);
    assert.deepEqual(holds, [DAY, DAY / 12, undefined]);
    assert.deepEqual(
      [undefined, true].map((hold) => readSample("plain", { hold }).batches[0].hold),
      [undefined, DAY],
    );
  });

  it("skip housekeeping without a reject", () => {
    const messages = {
      "zigbee2mqtt/bridge/state": { state: "online" },
      "zigbee2mqtt/hall/availability": "offline",
      "tele/hall/LWT": "Online",
      "v3/farm@ttn/devices/d/join": { end_device_ids: {} },
      "application/5/device/d/event/status": { deviceInfo: {} },
      "owntracks/a/phone": { _type: "lwt", tst: 1 },
    };
    for (const [topic, payload] of Object.entries(messages)) {
      assert.deepEqual(read(payload, {}, { topic }), {
        batches: [],
        rejects: [],
        skipped: 1,
        notes: [],
        readings: [],
        codes: [],
      });
    }
  });

  it("learn a LoRa device's position from its location events", () => {
    const next = readerWith({ value: "co2" });
    const deviceInfo = { devEui: "d" };
    assert.deepEqual(next({ deviceInfo, location: { longitude: 5, latitude: 50, accuracy: 9 } }).rejects, []);
    assert.deepEqual(next({ deviceInfo, object: { co2: 400 } }).readings, [
      { id: "d", time: ARRIVAL, lon: 5, lat: 50, value: 400 },
    ]);
  });

  it("resolve SenML's base value, names and relative times", () => {
    const pack = [
      { bn: "d:", bv: 20, n: "temp", u: "Cel", t: -30, v: 1.5 },
      { n: "door", vb: true },
    ];
    const { readings } = read(pack, { positions: "id,x,y\nd:,1,2" });
    assert.deepEqual(readings, [{ id: "d:", sensorType: "temp", time: ARRIVAL - 30_000, x: 1, y: 2, value: 21.5 }]);
  });

  it("read projected GeoJSON as x and y, and reject what is no point", () => {
    const feature = (type) => ({
      type: "Feature",
      properties: { station: "a", value: 1 },
      geometry: { type, coordinates: [5e5, 6e6] },
    });
    const crs = { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::32632" } };
    const { readings, codes } = read({
      type: "FeatureCollection",
      crs,
      features: [feature("Point"), feature("Polygon")],
    });
    assert.deepEqual([readings, codes], [[{ id: "a", time: ARRIVAL, x: 5e5, y: 6e6, value: 1 }], ["bad-position"]]);
  });

  it("read GeoJSON that names a country's own degrees as lon and lat", () => {
    const features = [
      { type: "Feature", properties: { value: 1 }, geometry: { type: "Point", coordinates: [140, 37] } },
    ];
    const crs = { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::6668" } };
    const { readings } = read({ type: "FeatureCollection", crs, features });
    assert.deepEqual(readings, [{ time: ARRIVAL, lon: 140, lat: 37, value: 1 }]);
  });

  it("refuse a SenML pack with a field that must be understood", () => {
    const { readings, codes } = read([{ bn: "d:", n: "temp", v: 1, scale_: 10 }], { positions: "id,x,y\nd:,1,2" });
    assert.deepEqual([readings, codes], [[], ["bad-payload"]]);
  });

  it("check a bGeigie's flags, hemispheres and checksum", () => {
    const good = "BNRDD,1,2024-05-01T10:00:00Z,30,2,9,A,3330.0000,S,7015.0000,W,5,A,8,1";
    const lines = [
      sentence(good),
      "# note",
      "$BNSTS,1",
      sentence(good).replace(",30,", ",80,"),
      sentence(good.replace("5,A", "5,V")),
    ];
    const { readings, rejects } = read(lines.join("\r\n"));
    assert.deepEqual(readings, [{ id: "1", time: sample.time, lon: -70.25, lat: -33.5, value: 30 }]);
    assert.deepEqual(
      rejects.map(({ code, row }) => [code, row]),
      [
        ["bad-row", 4],
        ["no-fix", 5],
      ],
    );
  });
});

describe("damaged payloads", () => {
  const scraps = [
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\0",
    "{",
    "}",
    "[",
    "]",
    "-",
    ".",
    "e999",
    "null",
    "é",
    "*",
    " ",
    ":",
    "/",
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.oneof(fc.constantFrom("", ...scraps), fc.string())), {
    minLength: 1,
    maxLength: 4,
  });
  const edited = (text, changes) =>
    changes.reduce((text, [where, cut, insert]) => {
      const at = where % (text.length + 1);
      return text.slice(0, at) + insert + text.slice(at + cut);
    }, text);

  /** A copy of parsed JSON with one of its parts replaced. */
  function grafted(payload, where, graft) {
    const root = { payload: structuredClone(payload) };
    const slots = [];
    const visit = (holder) =>
      Object.entries(holder).forEach(
        ([key, part]) => (slots.push([holder, key]), typeof part === "object" && visit(part)),
      );
    visit(root);
    const [holder, key] = slots[where % slots.length];
    holder[key] = graft;
    return root.payload;
  }

  function assertSound({ readings, rejects }) {
    for (const { id, time, value, lon, lat, x = lon, y = lat } of readings) {
      assert.ok([time, value, x, y].every(Number.isFinite) && (id === undefined || typeof id === "string"));
    }
    for (const { code, reason } of rejects)
      assert.ok(/^[a-z-]+$/.test(code) && reason.length > 10 && !reason.includes("\n"));
  }

  const settings = { seed: 4, numRuns: 400 };
  const hostile = fc.constantFrom({ toString: 1, valueOf: 1 }, [{ toString: 1 }], { getTime: 1 }, [[]], 1e308, -0);
  const anything = fc.oneof(
    hostile,
    fc.anything({ maxDepth: 2, withDate: true, withBigInt: true, withTypedArray: true, withNullPrototype: true }),
  );

  for (const [name, system] of Object.entries(systems)) {
    it(`give a reading or a reject from ${name}`, () => {
      const next = readerWith(optionsFor(system, [sample]));
      const [payload, topic] = [system.payload(sample), system.topic?.(sample)];
      fc.assert(
        fc.property(edits, fc.nat(), anything, (changes, where, graft) => {
          const text = edited(textOf(payload), changes);
          const intake = next(Buffer.from(text), { topic });
          assertSound(intake);
          // A whole message that has lost only its value's name is a position message.
          const accounted = intake.readings.length + intake.rejects.length + intake.skipped > 0;
          assert.ok(accounted || /l(at|on)|coordinates|^\s*#/.test(text), text);
          assertSound(next(grafted(payload, where, graft), { topic }));
        }),
        settings,
      );
    });
  }

  const rows = Array.from({ length: 6 }, (_, at) => ({ ...sample, id: `s${at}`, value: at + 0.5 }));
  const table = (delimiter, cell) => rows.map((row) => Object.values(row).map(cell).join(delimiter));
  const files = {
    CSV: ["id,time,lon,lat,value", table(",", String)],
    "quoted CSV": ["id,time,lon,lat,value", table(",", (cell) => `"${cell}"`)],
    "a spreadsheet's CSV": [
      "id;time;lon;lat;value",
      table(";", (cell) => (cell === sample.time ? "20.05.2024 10:00" : String(cell).replace(".", ","))),
    ],
    "JSON Lines": ["", rows.map(textOf)],
    "a bGeigie log": ["# log", rows.map(systems.bgeigie.payload)],
  };
  for (const [name, [header, lines]] of Object.entries(files)) {
    it(`cost only the damaged line of ${name}`, () => {
      const next = readerWith({ timeZone: "Europe/Berlin" });
      const clean = next([header, ...lines].join("\n")).readings;
      assert.equal(clean.length, rows.length);
      fc.assert(
        fc.property(edits, fc.nat(rows.length - 1), (changes, at) => {
          const intake = next([header, ...lines.with(at, edited(lines[at], changes))].join("\n"));
          assertSound(intake);
          const seen = intake.readings.map(textOf);
          for (const reading of clean.toSpliced(at, 1)) assert.ok(seen.includes(textOf(reading)));
          assertSound(next(edited([header, ...lines].join("\n"), changes)));
        }),
        settings,
      );
    });
  }

  it("give a reading or a reject from columns, times and tables of positions", () => {
    const columns = { id: ["a"], time: [sample.time], x: [1], y: [2], value: [3] };
    const readers = [{}, { timeFormat: "dd/MM/yyyy" }, { timeFormat: "excel", timeZone: "Asia/Tokyo" }].map(readerWith);
    fc.assert(
      fc.property(fc.nat(), anything, edits, (where, graft, changes) => {
        for (const next of readers) {
          assertSound(next(grafted(columns, where, graft)));
          assertSound(next({ ...sample, time: edited("20/05/2024 10:00:00 +02:00", changes) }));
          assertSound(next({ ...sample, time: graft, date: where % 2 ? graft : undefined }));
          assertSound({
            readings: [],
            ...next.reader.learnPositions(grafted([{ id: "a", x: 1, y: 2 }], where, graft)),
          });
        }
      }),
      settings,
    );
  });
});
