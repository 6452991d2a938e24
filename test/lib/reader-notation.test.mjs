import assert from "node:assert/strict";
import fc from "fast-check";
import { DateTime } from "luxon";
import { parsePlain } from "../../dist/lib/ingest/numbers.js";
import { ARRIVAL, opened, read, readerWith } from "../support/reader.mjs";

/** Each time as ISO text, or the code of its reject, in the order given. */
function timesOf(times, options, envelope) {
  const records = times.map((time, value) => ({
    x: 1,
    y: 2,
    value,
    ...(Array.isArray(time) ? { date: time[0], time: time[1] } : { time }),
  }));
  const { readings, rejects } = read(records, options, envelope);
  const results = [];
  for (const { value, time } of readings) results[value] = new Date(time).toISOString().replace(/(:00)?\.000Z$/, "");
  for (const { row, code } of rejects) results[row - 1] = code;
  return results;
}

describe("times", () => {
  it("are read in every spelling that has one meaning", () => {
    const spellings = [
      ...[
        "2024-05-20T14:30:00Z",
        "2024-05-20 14:30",
        "2024-05-20t14:30z",
        "2024-05-20T16:30:00+02:00",
        "2024-05-20 09:00:00-0530",
      ],
      ...[
        "2024-05-20 14:30:00+00",
        "2024-05-20 14:30:00 UTC",
        "2024/5/20 14:30",
        "20.05.2024 14:30",
        "20240520T143000Z",
        "20240520T1430",
      ],
      ...["20 May 2024 14:30", "May 20, 2024, 2:30\u202fPM", "20-May-2024 14:30", "Mon, 20 May 2024 14:30:00 GMT"],
      ...[
        1716215400,
        "1716215400",
        1716215400e3,
        1716215400e6,
        "1716215400000000000",
        1716215400000000000n,
        20240520143000,
      ],
      ["2024-05-20", "14:30"],
      ["20/05/2024", "2:30:00 pm"],
      ["2024-01-01", "2024-05-20T14:30Z"],
    ];
    assert.deepEqual(
      timesOf(spellings),
      spellings.map(() => "2024-05-20T14:30"),
    );
    assert.deepEqual(timesOf(["2024-05-20 12:05 am", "2024-05-20 24:00", "2024-02-29"]), [
      "2024-05-20T00:05",
      "2024-05-21T00:00",
      "2024-02-29T00:00",
    ]);
  });

  it("keep fractions of a millisecond", () => {
    const { readings } = read(
      ["2024-05-20T14:30:00.12325Z", 1716215400.12325].map((time) => ({ x: 1, y: 2, value: 0, time })),
    );
    assert.deepEqual(
      readings.map(({ time }) => time),
      [1716215400123.25, 1716215400123.25],
    );
  });

  it("are rejected when there is no such time", () => {
    const bad = [
      "2023-02-29T10:00:00Z",
      "2024-13-01T00:00:00Z",
      "2024-05-20T25:00:00Z",
      "2024-05-20 10:61",
      "14:30",
      "2024-05-20 14:30 CEST",
      ["2024-05-20", 14],
      true,
      1e30,
    ];
    assert.deepEqual(
      timesOf(bad),
      bad.map(() => "bad-time"),
    );
  });

  it("take the day/month order from the data, wherever it shows, or else ask", () => {
    assert.deepEqual(timesOf(["01/02/2024", "13/02/2024"]), ["2024-02-01T00:00", "2024-02-13T00:00"]);
    assert.deepEqual(timesOf(["01/02/2024", "01/13/2024"]), ["2024-01-02T00:00", "2024-01-13T00:00"]);
    assert.deepEqual(timesOf(["01/02/2024", "24/05/20"]), ["ambiguous-time", "ambiguous-time"]);
    assert.equal(timesOf(["01/02/2024", "13/02/2024", "02/14/2024"])[0], "ambiguous-time");
    assert.deepEqual(timesOf(["01/02/24"], { timeFormat: "mdy" }), ["2024-01-02T00:00"]);
  });

  it("ask about numbers that may be dates, unless others show that they are seconds", () => {
    assert.deepEqual(timesOf([45432.5, 20240520]), ["ambiguous-time", "ambiguous-time"]);
    assert.deepEqual(timesOf([45000, 60]), ["1970-01-01T12:30", "1970-01-01T00:01"]);
  });

  it("follow timeFormat", () => {
    const formats = [
      ["excel", 45432.5],
      ["yyyyMMddHH", 2024052012],
      ["yy.MM.dd 'at' H'h'", "24.05.20 at 12h"],
      ["yyyy-MM-dd H", ["2024-05-20", 12]],
      ["dd/MM/yyyy HH:mm ZZ", "20/05/2024 21:00 +09:00"],
      ["dd/MM/yyyy hh:mm:ss a", "20/05/2024 12:00:00 PM"],
    ];
    for (const [timeFormat, time] of formats) assert.deepEqual(timesOf([time], { timeFormat }), ["2024-05-20T12:00"]);
    assert.deepEqual(timesOf([60_000], { timeFormat: "ms" }), ["1970-01-01T00:01"]);
    assert.deepEqual(
      timesOf(["20/05/2024 12:00", "2024-05-20 12:00", "20/05/2024 12:61"], {
        timeFormat: "dd/MM/yyyy HH:mm",
        timeZone: "-03:30",
      }),
      ["2024-05-20T15:30", "bad-time", "bad-time"],
    );
  });

  it("refuse a pattern that mixes up minutes and months", () => {
    for (const timeFormat of ["yyyy-mm-dd", "dd/mm/yyyy HH:mm", "dd/MM/yyyy HH:MM"]) {
      assert.throws(() => readerWith({ timeFormat }), /timeFormat: .*MM is the month, mm the minute/);
    }
  });

  it("are never guessed in the hours that daylight saving skips and repeats", () => {
    const timeZone = "Europe/Berlin";
    const times = [
      "2024-03-31 01:59",
      "2024-03-31 02:30",
      "2024-03-31 03:00",
      "2024-10-27 02:30",
      "2024-10-27 02:30+01:00",
    ];
    assert.deepEqual(timesOf(times, { timeZone }), [
      "2024-03-31T00:59",
      "bad-time",
      "2024-03-31T01:00",
      "repeated-hour",
      "2024-10-27T01:30",
    ]);
    for (const time of ["2024-10-27T00:30", "2024-10-27T01:30"]) {
      assert.deepEqual(timesOf([times[3]], { timeZone, live: true }, { arrival: Date.parse(`${time}:02Z`) }), [time]);
    }
  });

  it("agree with Luxon in any zone", () => {
    const zones = fc.constantFrom("UTC", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu", "Europe/Dublin");
    fc.assert(
      fc.property(zones, fc.integer({ min: 1e12, max: 2e12 }), (timeZone, time) => {
        const local = DateTime.fromMillis(time, { zone: timeZone });
        const records = [local.toISO(), local.toISO({ includeOffset: false })].map((time) => ({
          x: 1,
          y: 2,
          value: 0,
          time,
        }));
        const { readings } = read(records, { timeZone, live: true }, { arrival: time });
        assert.deepEqual(
          readings.map((reading) => reading.time),
          [time, time],
        );
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("refuse a zone that is the host's or nobody's", () => {
    for (const timeZone of ["local", "system", "Mars/Olympus"])
      assert.throws(() => readerWith({ timeZone }), /timeZone: must be/);
  });
});

describe("numbers", () => {
  const valuesOf = (delimiter, cells, options, x = "1") => {
    const lines = [["x", "y", "value"], ...cells.map((cell) => [x, "2", cell])];
    const { readings, codes } = read(
      lines.map((line) => line.map((cell) => `"${cell}"`).join(delimiter)).join("\n"),
      options,
    );
    return [...readings.map(({ value }) => value).sort((a, b) => a - b), ...codes];
  };

  it("parse to the same bits as Number", () => {
    const decimals = fc
      .tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(12))
      .map(([number, places]) => number.toFixed(places));
    const texts = fc.oneof(
      decimals,
      fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
      fc.stringMatching(/^-?\d{1,9}\.\d{1,9}$/),
    );
    fc.assert(
      fc.property(texts, (text) => Object.is(parsePlain(text), Number(text))),
      { seed: 1, numRuns: 5000 },
    );
  });

  it("take their decimal mark from their column, in any order", () => {
    assert.deepEqual(valuesOf(";", ["1.234", "2,5", "1.000.000", "−3,125"]), [-3.125, 2.5, 1234, 1e6]);
    assert.deepEqual(valuesOf(";", ["1.234", "2.5"]), [1.234, 2.5]);
    assert.deepEqual(valuesOf(",", ["1,234", "1,234.5", "1 000", "1'001"]), [1000, 1001, 1234, 1234.5]);
    assert.deepEqual(valuesOf("\t", ["1,234", "0,125"]), [0.125, 1.234]);
    assert.deepEqual(valuesOf(";", ["1,234"]), [1.234]);
  });

  it("ask when the file does not show it", () => {
    assert.deepEqual(valuesOf(",", ["1,234"]), ["ambiguous-number"]);
    assert.deepEqual(valuesOf(";", ["1.234"], {}, "1,5"), ["ambiguous-number"]);
    assert.deepEqual(valuesOf(";", ["1.234"], { decimal: "comma" }), [1234]);
    assert.deepEqual(valuesOf(";", ["1,234"], { decimal: "point" }), [1234]);
  });

  it("may be degrees with a hemisphere", () => {
    const { readings, codes } = read([
      { lon: "3.5° W", lat: "52,5N", value: 1 },
      { lon: "3 N", lat: "52 E", value: 1 },
    ]);
    assert.deepEqual([readings, codes], [[{ time: ARRIVAL, lon: -3.5, lat: 52.5, value: 1 }], ["bad-position"]]);
  });
});

describe("tables", () => {
  const faultOf = (text, options) =>
    read(text, options)
      .rejects.map(({ code, reason }) => `${code}: ${reason}`)
      .join();

  it("give the same readings and rows wherever their bytes are cut", () => {
    const rows = Array.from(
      { length: 130 },
      (_, at) => `Küche ${at},${at},2,${at === 120 ? "" : at},${at % 50 ? "ok" : '"two\r\nlines, ""quoted"""'}`,
    );
    const bytes = Buffer.from(["\uFEFFid,x,y,value,note", ...rows].join("\r\n"));
    const whole = read(bytes);
    assert.deepEqual([whole.readings.length, whole.rejects.map(({ row }) => row)], [129, [125]]);
    for (const size of [1, 2, 7, 100]) {
      const text = readerWith().reader.openText({ arrival: ARRIVAL });
      for (let at = 0; at < bytes.length; at += size)
        assert.deepEqual([...text.write(bytes.subarray(at, at + size))], []);
      const { readings, rejects } = opened(text.end().next().value);
      assert.deepEqual([readings, rejects], [whole.readings, whole.rejects]);
    }
  });

  it("reject a row whose cells have shifted", () => {
    const { readings, rejects } = read("x,y,value\n1,2,3,5\n1,2\n1,2,3,\n");
    assert.deepEqual(
      [readings.length, rejects.map(({ code, row }) => `${code} ${row}`)],
      [1, ["bad-row 2", "bad-row 3"]],
    );
  });

  it("take the only columns that can be the date, the time and the value, and say so", () => {
    const { readings, notes } = read("Datum;Uhrzeit;x;y;Zink\n20.05.2024;12:00;1;2;3");
    assert.deepEqual(readings, [{ time: ARRIVAL, x: 1, y: 2, value: 3 }]);
    assert.deepEqual(notes, [
      'Took column "Datum" as the date.',
      'Took column "Uhrzeit" as the time.',
      'Took column "Zink" as the value.',
    ]);
    assert.match(read("x,y,value,t\n1,2,3,4").notes[0], /no time column.*"t"/);
  });

  it("name what is missing from a header", () => {
    assert.match(faultOf("x,y,zinc,lead\n1,2,3,4"), /Set value to the column to map.*"zinc", "lead"/);
    assert.match(faultOf("x,y,value\n1,2,3", { value: "zinc" }), /no column "zinc"/);
    assert.match(faultOf("x,y,value,Value\n1,2,3,4"), /2 columns could be the value/);
    assert.match(faultOf("x (km),y (km),value\n1,2,3"), /No columns give a position/);
    assert.match(faultOf("1,2,3\n4,5,6"), /no header/);
    assert.match(faultOf(Buffer.from("\uFEFF1,2,3\n4,5,6", "utf16le")), /set encoding/);
  });
});
