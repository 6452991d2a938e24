import assert from "node:assert/strict";
import fc from "fast-check";
import { read } from "../support/reader.mjs";

const seeded = { seed: 20_240_520, numRuns: 60 };
const start = Date.UTC(2024, 9, 26);

describe("a long table", () => {
  it("gives the numbers and times that JavaScript reads in its cells", () => {
    const decimal = fc
      .tuple(fc.integer(), fc.nat(9))
      .map(([digits, places]) => (digits / 10 ** places).toFixed(places));
    const time = fc
      .tuple(fc.integer({ min: -4e12, max: 4e12 }), fc.constantFrom("Z", "+05:30", "-11:00"))
      .map(([time, zone]) => new Date(time).toISOString().replace("Z", zone));
    const rows = fc.array(fc.tuple(fc.constantFrom("007", "Küche", "😀"), time, decimal, decimal, decimal), {
      minLength: 9,
    });
    const property = fc.property(rows, (some) => {
      const all = Array(200).fill(some).flat();
      const { readings, rejects } = read(["id,time,x,y,value", ...all].join("\n"));
      const expected = all.map(([id, time, x, y, value]) => ({
        id,
        time: Date.parse(time),
        x: +x,
        y: +y,
        value: +value,
      }));
      assert.deepEqual([readings, rejects], [expected, []]);
    });
    fc.assert(property, { ...seeded, numRuns: 20 });
  });

  const odd = [
    ...["", "n/a", "-", "1.", "1.5.2", "1,5", "1.234", "1,234", "1e3", " 7 ", "0", "400", "0.12345678901234567", "#"],
    ...["2024-10-27 02:30:00", "2024-02-30T10:00:00Z", "2024-10-27T02:30:00.1234567+01", "45432", "1716215400"],
    ...["x".repeat(300), 'a"b', "two\nlines", "value"],
  ];
  const options = fc.constantFrom(
    {},
    { timeZone: "Europe/Berlin" },
    { decimal: "comma" },
    { decimal: "point" },
    { sensorType: "co2", hold: "1h" },
    { validRange: "0,20", ignore: "s1" },
    { typeField: "note", sensorType: "é" },
    { timeField: "none", idField: "none" },
  );
  const damage = fc.array(fc.tuple(fc.nat(1999), fc.nat(6), fc.constantFrom(...odd)), { maxLength: 6 });

  it("is read in the same way whether its rows are scanned or parsed", () => {
    const notation = fc.tuple(fc.constantFrom(",", ";", "\t"), fc.constantFrom(".", ","), fc.boolean());
    const property = fc.property(notation, options, damage, ([delimiter, mark, quoteAll], settings, faults) => {
      const rows = Array.from({ length: 2000 }, (_, at) => {
        const numbers = [13 + at / 1e4, 52 - at / 1e3, at / 64].map((number) => number.toFixed(4).replace(".", mark));
        return [`s${at % 7}`, new Date(start + at * 1e5).toISOString(), at % 3 ? "é" : "b", ...numbers];
      });
      for (const [row, column, cell] of faults) rows[row][column] = cell;
      const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
      const tidy = (cell) => (quoteAll || /["\n]/.test(cell) || cell.includes(delimiter) ? quoted(cell) : cell);
      // Only the parser takes a space before a quote.
      const [scanned, parsed] = [tidy, (cell) => ` ${quoted(cell)}`].map((write) => {
        const table = [["id", "time", "note", "lon", "lat", "value"], ...rows];
        const intake = read(table.map((row) => row.map(write).join(delimiter)).join("\n"), settings);
        const places = intake.batches.flatMap(({ row, hold }) => Array.from(row, (row) => [row, hold]));
        return [intake.readings, places, intake.skipped, intake.rejects.map(({ reason, row }) => [reason, row])];
      });
      assert.deepEqual(scanned, parsed);
    });
    fc.assert(property, seeded);
  });

  it("shows a rejected row as it was written", () => {
    const rows = Array.from({ length: 5000 }, (_, at) => (at === 4000 ? "0.0,0.0,1.50,x" : "13.4,52.5,1.50,x"));
    const { readings, rejects } = read(["lon,lat,value,note", ...rows].join("\n"));
    assert.deepEqual(
      [readings.length, rejects.map(({ code, row, source }) => [code, row, source])],
      [4999, [["no-fix", 4002, { lon: "0.0", lat: "0.0", value: "1.50", note: "x" }]]],
    );
  });
});
