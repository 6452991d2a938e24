import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderName } from "../../dist/lib/formats/pane-log/log-folder.js";
import { frame, HEADER, recordsOf, VERSION } from "../../dist/lib/formats/pane-log/records.js";
import { Site } from "../support/durable.mjs";
import { valuesOf } from "../support/engine.mjs";

const [MINUTE, HOUR] = [60_000, 3_600_000];
const T0 = Date.UTC(2024, 0, 1, 10);
const reading = (id, more) => ({ id, time: T0, x: 0.5, y: 0.5, value: 1, ...more });

describe("the pane log", () => {
  let site;
  beforeEach(() => (site = new Site({ extent: "0,0,2,1", cell: 1 }, { now: T0 })));
  afterEach(() => site.close());
  const ids = async () => (await site.frame({ window: "1d" })).sensors.ids.sort();
  /** One file with a record each for a, b and c, which have as many holds. */
  const threeRecords = () => ["a", "b", "c"].forEach((id, i) => site.insert([reading(id)], { hold: i + 1 }));

  it("loses one record at most to a flipped bit or a cut, wherever it is", () => {
    const payloads = ["first", "second", "third"].map((text) => Buffer.from(text));
    const file = Buffer.concat([HEADER, ...payloads.map(frame)]);
    const read = (bytes) => [...recordsOf(bytes)].filter(Buffer.isBuffer);
    for (let bit = 8 * HEADER.length; bit < 8 * file.length; bit++) {
      const flipped = Buffer.from(file);
      flipped[bit >> 3] ^= 1 << (bit & 7);
      assert.deepEqual(read(flipped), payloads.toSpliced(+(bit >= 8 * 25) + +(bit >= 8 * 43), 1));
    }
    for (let end = 0; end < file.length; end++) {
      assert.deepEqual(read(file.subarray(0, end)), payloads.slice(0, +(end >= 25) + +(end >= 43)));
    }
  });

  it("drops a torn tail with one warning", async () => {
    threeRecords();
    await site.restart({}, () => truncateSync(site.files("held")[0], statSync(site.files("held")[0]).size - 3));
    assert.deepEqual(await ids(), ["a", "b"]);
    await site.restart();
    assert.deepEqual(await ids(), ["a", "b"]);
    assert.match(site.warnings.join("\n"), /^.*torn tail.*$/);
  });

  it("leaves a file of a newer version untouched, even by a reset or a deletion", async () => {
    threeRecords();
    let [path, bytes] = [];
    await site.restart({}, () => {
      bytes = readFileSync((path = site.files("held")[0])).fill(VERSION + 1, 4, 5);
      writeFileSync(path, bytes);
    });
    site.insert([reading("d")]);
    assert.deepEqual(await ids(), ["d"]);
    assert.match(site.warnings[0], /version 2.*left as it is/);
    site.engine.reset();
    await site.index.close(true);
    assert.deepEqual([site.files(""), readFileSync(path)], [[path], bytes]);
  });

  for (let version = 1; version <= VERSION; version++) {
    it(`reads the files of version ${version}`, async () => {
      await site.restart({ extent: "", bounds: "13,52,14,53", cell: "", size: 1 }, () => {
        rmSync(site.path, { recursive: true, force: true });
        cpSync(join(import.meta.dirname, `../fixtures/pane-log/v${version}`), site.path, { recursive: true });
      });
      const heat = await site.frame({ window: "1h", sensorType: "heat" });
      assert.deepEqual([heat.sensors.ids.sort(), heat.readings], [["7", "Zoë"], 2]);
      await site.pass(2 * HOUR);
      assert.deepEqual(valuesOf(await site.frame({ window: "1min", sensorType: "door" })), [1]);
      assert.deepEqual(site.index.notes.of("positions of adapter").get("hall"), { position: { lon: 13.5, lat: 52.5 } });
      assert.deepEqual(site.warnings, []);
    });
  }

  it("deletes a file when all of it has expired, and keeps held values for their hold", async () => {
    site.watch({ window: "5min" });
    site.insert([reading("a")]);
    site.insert([reading("b")], { hold: 3 * HOUR });
    await site.restart();
    await site.pass(2 * HOUR);
    await site.deploy();
    assert.deepEqual([site.files().length, site.files("held").length], [0, 1]);
    await site.pass(2 * HOUR);
    await site.deploy();
    assert.equal(site.files("held").length, 0);
  });

  it("is emptied by a reset, also one that comes during a restore", async () => {
    site.insert([reading("a")]);
    await site.restart();
    site.engine.reset();
    site.insert([reading("b")]);
    assert.deepEqual(await ids(), ["b"]);
    await site.restart();
    assert.deepEqual(await ids(), ["b"]);
  });

  it("goes when it is switched off, and has the whole window when it is switched on", async () => {
    site.insert([reading("a")]);
    await site.deploy({ persist: false });
    await site.frame({});
    await site.deploy();
    await site.pass(MINUTE);
    assert.equal(existsSync(site.path), false);
    await site.deploy({ persist: true });
    await site.pass();
    await site.restart();
    assert.deepEqual(await ids(), ["a"]);
  });

  it("reports a disk that fails, keeps the readings through an edit, and writes them once it can", async () => {
    await site.restart({}, () => {
      rmSync(site.path, { recursive: true, force: true });
      writeFileSync(site.path, "not a folder");
    });
    site.insert([reading("a")]);
    await site.deploy({ cell: 0.5 });
    assert.deepEqual([await ids(), site.index.logHealth.problem, site.warnings.length], [["a"], "disk error", 1]);
    rmSync(site.path);
    mkdirSync(site.path);
    await site.deploy();
    assert.equal(site.index.logHealth.problem, undefined);
    await site.restart();
    assert.deepEqual(await ids(), ["a"]);
  });

  it("keeps notes, and writes them anew when most are out of date", async () => {
    await site.pass();
    for (let round = 0; round < 30; round++) {
      for (let key = 0; key < 2000; key++) site.index.notes.set("topic", `${key}`, round);
      await site.index.notes.flush();
    }
    site.index.notes.set("topic", "0", null);
    await site.restart();
    await site.pass();
    const notes = site.index.notes.of("topic");
    assert.deepEqual([notes.size, new Set(notes.values())], [1999, new Set([29])]);
    assert.ok(site.index.logHealth.bytes < 350_000);
  });

  it("gives every id a harmless folder of its own", () => {
    const names = ["a1", "A1", "../x", "..", "a/b", "a_b", "con", "a.b", "é".repeat(500), ""].map(folderName);
    assert.equal(new Set(names.map((name) => name.toLowerCase())).size, names.length);
    for (const name of names) assert.match(name, /^index-[\w-]{0,64}(\.[\da-f]{16})?$/);
  });
});
