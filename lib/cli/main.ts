#!/usr/bin/env node
/* eslint-disable @typescript-eslint/no-require-imports -- import() would first start Node's other loader */
import { Command } from "commander";
import { InputError } from "../model/errors.js";
import { addCommand, type CommandDefinition } from "./command.js";

/** The files in this folder that export a `command`. Only the one that runs is loaded, so it may import what it likes. */
const COMMANDS = ["raster", "query", "probe", "validate", "pilots", "simulate", "ingest", "worker"];

async function main(): Promise<void> {
  const { version } = require("../../../package.json") as { version: string };
  const program = new Command("spatial-field")
    .description("Turns geolocated sensor readings into interpolated maps.")
    .version(version)
    .enablePositionalOptions()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "spatial-field:")) });
  const asked = process.argv[2];
  for (const name of COMMANDS.includes(asked) ? [asked] : COMMANDS) {
    addCommand(program, name, (require(`./${name}.js`) as { command: CommandDefinition }).command);
  }
  await program.parseAsync();
}

function fail(error: unknown): void {
  // A missing file or a refused connection is the user's to mend, and Node's message names it.
  const isUsers = error instanceof InputError || (error instanceof Error && "syscall" in error);
  console.error(isUsers ? `spatial-field: ${error.message}` : error);
  // Threads or sockets may still be open. Leave once what was written has gone out.
  process.exitCode = 1;
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  console.error(`spatial-field: cannot write the output: ${error.message}`);
  process.exit(1);
});

main().catch(fail);
