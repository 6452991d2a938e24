import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { runCli } from "../support/cli.mjs";
import { dataPath } from "../support/data.mjs";

async function run(command, file, ...flags) {
  const { status, stdout, stderr } = await runCli([command, dataPath(file), ...flags]);
  assert.equal(status, 0, stderr);
  return stdout;
}

const validate = async (...args) => JSON.parse(await run("validate", ...args));

describe("errors on real data, against published scores", function () {
  this.timeout(300_000);

  it("SIC2004: auto predicts the 808 withheld stations about as well as gstat's kriging", async () => {
    const points = dataPath("sic2004_truth.csv");
    const rmseOf = async (...flags) => {
      const csv = await run("probe", "sic2004_given.csv", "--points", points, ...flags);
      const [estimates, truth] = [csv, readFileSync(points)].map((text) => parse(text, { columns: true }));
      assert.equal(estimates.length, 808);
      return Math.hypot(...truth.map(({ value }, i) => estimates[i].value - value)) / Math.sqrt(808);
    };
    assert.equal((await rmseOf("--k", 8)).toFixed(2), "12.60");
    const auto = await rmseOf("--method", "auto");
    assert.ok(auto > 12 && auto <= 12.5, `${auto}`);
  });

  it("German PM10: auto does as well as the published spatial kriging, and its band holds", async () => {
    const flags = ["--crs", "EPSG:32632", "--window", "1d", "--method", "auto"];
    const { rmse, n, coverage } = await validate("germany_pm10_2005.csv", ...flags);
    assert.equal(n, 23_230);
    assert.ok(rmse <= 6.1, `${rmse}`);
    assert.ok(coverage > 0.93 && coverage < 0.97, `${coverage}`);
  });
});
