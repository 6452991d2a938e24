import assert from "node:assert/strict";
import { once } from "node:events";
import { Command } from "commander";
import { addCommand, withDefaults } from "../../dist/lib/cli/command.js";
import { parseSettings } from "../../dist/lib/settings/declare.js";
import { flag, text } from "../../dist/lib/settings/types.js";
import { runCli, startCli } from "../support/cli.mjs";

describe("spatial-field", () => {
  it("lists its commands and tells its version", async () => {
    assert.match((await runCli(["--help"])).stdout, /^ {2}simulate /m);
    assert.match((await runCli(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  });

  for (const [args, message] of [
    [["simulte"], /^spatial-field: unknown command 'simulte'\n\(Did you mean simulate\?\)\n$/],
    [["simulate", "--nonsense"], /^spatial-field: unknown option '--nonsense'/],
    [["simulate", "--interval", "5"], /^spatial-field: --interval: must be a duration .*, not "5"\n$/],
    [["simulate", "--out", "no/such/folder.csv"], /^spatial-field: .*no such file.*folder\.csv'\n$/],
  ]) {
    it(`explains ${args.join(" ")} without a stack trace`, async () => {
      const { status, stdout, stderr } = await runCli(args);
      assert.match(stderr, message);
      assert.deepEqual([status, stdout], [1, ""]);
    });
  }

  it("ends quietly when its reader goes away", async () => {
    const { child, finished } = startCli(["simulate", "--duration", "300d"]);
    await once(child.stdout, "data");
    child.stdout.destroy();
    const { status, stderr } = await finished;
    assert.deepEqual([status, stderr], [0, ""]);
  });
});

describe("a command's flags", () => {
  const table = {
    sensorType: { help: "The `type`.", type: text, unset: "any" },
    clock: { help: "The clock.", type: text, default: "live" },
    wholeWindow: { help: "Off unless asked.", type: flag, default: "false" },
    showLegend: { help: "On unless refused.", type: flag, default: "true" },
    files: { help: "Several.", type: text },
  };
  const settings = withDefaults(table, { clock: { default: "replay" }, sensorType: { unset: "the only one" } });

  async function run(...args) {
    const program = new Command();
    let seen;
    addCommand(program, "try", {
      summary: "Tries",
      arguments: { "<file>": "A file." },
      settings,
      variadic: ["files"],
      run: (flags, file) => void (seen = { file, ...parseSettings(settings, flags) }),
    });
    await program.parseAsync(["try", ...args], { from: "user" });
    return { seen, help: program.commands[0].helpInformation() };
  }

  it("reach the command by setting name", async () => {
    const { seen } = await run("a", "--sensor-type", "-1,2", "--whole-window", "--no-show-legend", "--files", "b", "c");
    const expected = { sensorType: "-1,2", clock: "replay", wholeWindow: true, showLegend: false, files: "b,c" };
    assert.deepEqual(seen, { file: "a", ...expected });
  });

  it("take the command's own defaults, which its help shows", async () => {
    const { seen, help } = await run("a");
    assert.deepEqual([seen.clock, seen.wholeWindow, seen.showLegend], ["replay", false, true]);
    assert.match(help, /--sensor-type <value> +The type\. \(default: the only one\)/);
    assert.match(help, /--clock <value> +The clock\. \(default: replay\)/);
  });
});
