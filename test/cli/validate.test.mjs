import assert from "node:assert/strict";
import { runCli } from "../support/cli.mjs";
import { assertCells } from "../support/engine.mjs";
import { MINUTE, stations } from "../support/network.mjs";
import { END } from "../support/scenes.mjs";

const run = (input, ...flags) => runCli(["validate", "-", ...flags], { input });

async function reportOn(input, ...flags) {
  const { status, stdout, stderr } = await run(input, ...flags);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

describe("spatial-field validate", () => {
  it("prints the errors, overall and by sensor, and the settings used", async () => {
    // a gets (20 + 60/4) / (1 + 1/4) = 28, b gets 35, and c gets 18.
    const report = await reportOn("id,x,y,value\na,0,0,10\nb,1,0,20\nc,2,0,60\n");
    assertCells([report.rmse, report.mae, report.bias, report.n], [Math.sqrt(771), 25, -3, 3]);
    assert.deepEqual(
      report.sensors.map(({ id, bias }) => [id, bias]),
      [
        ["c", -42],
        ["a", 18],
        ["b", 15],
      ],
    );
    assert.deepEqual(report.settings, { ...report.settings, method: "idw", k: 12, power: 2 });
  });

  it("prints the same for auto on one thread and on three, in any row order", async () => {
    const readings = stations({ count: 35, minutes: 3 });
    const flags = ["--method", "auto", "--window", "1min", "--threads"];
    const report = await reportOn(JSON.stringify(readings), ...flags, 1);
    assert.deepEqual(await reportOn(JSON.stringify(readings.toReversed()), ...flags, 3), report);
    assert.deepEqual([report.n, report.windows, report.settings.chosenBy], [105, 3, "auto"]);
  });

  it("lists the suspects of every window", async () => {
    const readings = stations({ minutes: 3 });
    readings[5].value = 900;
    const { flagged } = await reportOn(JSON.stringify(readings), "--window", "1min", "--check");
    assert.deepEqual(
      flagged.map(({ id, reason, time, value }) => [id, reason, Date.parse(time), value]),
      [["s5", "spike", END + MINUTE, 900]],
    );
  });

  it("fails with the cause when nothing can be predicted", async () => {
    const { status, stdout, stderr } = await run("id,x,y,value\na,0,0,10\nb,100,0,20\n", "--radius", 5);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /nothing could be predicted.*radius/);
  });
});
