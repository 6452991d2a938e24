// Results of the authors' implementation (RPI-WCL/pilots 0.6), and their recorded flight.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli, scratchFolder } from "../support/cli.mjs";
import { dataPath } from "../support/data.mjs";
import { rowsIn } from "../support/pilots.mjs";

function pilots(program, files, ...flags) {
  const path = join(scratchFolder(), "program.plt");
  writeFileSync(path, program);
  return runCli(["pilots", path, "--replay", ...files.map((file) => dataPath("pilots", file)), ...flags]);
}

function assertMatches({ stdout }, file, count) {
  const [ours, theirs] = [stdout, readFileSync(dataPath("pilots", file), "utf8")].map(rowsIn);
  assert.deepEqual([ours.length, theirs.length], [count, count]);
  theirs.forEach(({ time, mode, ...values }, i) => {
    assert.deepEqual([ours[i].time, ours[i].mode], [time, mode]);
    for (const name in values) assert.ok(Math.abs(ours[i][name] - values[name]) <= 1e-6, `${name} at ${time}`);
  });
}

const speedCheck = (inputs, signatures) => `program speeds;
  inputs ${inputs}
  constants RAD = 3.141592 / 180; V = 470;
  outputs va, e1, mode at every 1 sec;
  errors e1: vg - sqrt(va^2 + vw^2 + 2 * va * vw * cos(RAD * (aw - aa)));
  signatures ${signatures}
end`;

describe("PILOTS against the authors' implementation", () => {
  it("matches Air France 447", async () => {
    const program = speedCheck(
      "va, aa, vg, ag, vw, aw (t) using closest(t);",
      `s0(K): e1 = K, abs(K) < 0.1 * V "Normal";
       s1(K): e1 = K, 0.57 * V < K < 0.9 * V "Pitot" estimate va = sqrt(vg^2 + vw^2 - 2*vg*vw*cos(RAD * (ag - aw)));
       s2(K): e1 = K, -1.1 * V < K, K < -0.9 * V "GPS";
       s3(K): e1 = K, -0.43 * V < K, K < -0.1 * V "Both";`,
    );
    const result = await pilots(program, ["af447.input.txt"]);
    assertMatches(result, "af447.out.txt", 121);
    assert.match(result.stderr, /07:10:08Z mode 1: Pitot\n.*07:10:37Z mode 0: Normal\n$/);
  });

  it("matches twice, with slopes", async () => {
    const program = `program counters; inputs a, b (t) using closest(t);
      outputs e, mode at every 1 sec; errors e: b - 2 * a;
      signatures s0: e = 0; s1(K): e = 2 * t + K; s2(K): e = -2 * t + K; s3(K): e = K, abs(K) > 20; end`;
    const result = await pilots(program, ["twice-a.txt", "twice-b.txt"], "--omega", 10, "--tau", 0.6);
    assertMatches(result, "twicecorrect.out.txt", 480);
  });

  describe("the Albany flight", () => {
    // The wind's angle is where it comes from, hence the half turn.
    const program = speedCheck(
      `vw, aw (x, y, z, t) using euclidean(x, y), closest(t), interpolate(z, 2);
       va, aa, vg (t) using closest(t);`,
      `s0(K): e1 = K, abs(K) < 40; s1(K): e1 = K, K > 90; s2(K): e1 = K, K < -140; s3(K): e1 = K, -90 < K < -45;`,
    ).replace("(aw - aa)", "(aw + 180 - aa)");

    /** The modes in cruise, before the faults start and after. */
    async function modes(air, ground) {
      const files = ["x-y-z", "vw-aw", air, ground].map((name) => `albany-flight/${name}.txt`);
      const range = ["--from", "2012-04-03 141500000-0500", "--to", "2012-04-03T20:30:00Z"];
      const { stdout, stderr } = await pilots(program, files, "--coordinates", "latlon", ...range);
      const rows = rowsIn(stdout);
      assert.equal(rows.length, 75 * 60 + 1);
      const of = (part) => [...new Set(part.map(({ mode }) => mode))];
      return { seen: [of(rows.slice(0, 28 * 60)), of(rows.slice(30 * 60))], stderr };
    }

    it("is normal as recorded", async () => assert.deepEqual((await modes("va-aa", "vg-ag")).seen, [[0], [0]]));
    it("shows the pitot fault", async () => assert.deepEqual((await modes("va_fail-aa", "vg-ag")).seen, [[0], [1]]));
    it("shows both faults", async () => assert.deepEqual((await modes("va_fail-aa", "vg_fail-ag")).seen, [[0], [3]]));
    it("shows the GPS fault, and reports the time that lacks a digit", async () => {
      const { seen, stderr } = await modes("va-aa", "vg_fail-ag");
      assert.deepEqual(seen, [[0], [2]]);
      assert.match(stderr, /vg_fail-ag.txt, line 53: "2012-04-03 14550000-0500" is not a time/);
    });
  });
});
